import { strFromU8, unzipSync } from 'fflate'
import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { createWorkflow, publishWorkflow } from '@/lib/engine/library/workflows'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { composeNoticeReport, renderNoticeReport } from '@/lib/report/combined/report'
import { getReportFile, renderCurrent } from '@/lib/report/files/reports'
import { getRun } from '@/lib/report/runs/get-run'
import { setHosts } from '@/lib/triage/cases/change-case'
import { exportOpenVex } from '@/lib/triage/cases/exchange'
import { correctTriageNotice } from '@/lib/triage/notices/correct-triage'
import { addNotice, getNotice } from '@/lib/triage/notices/notices'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { BLANK_HOST } from '@/lib/triage/rules/hosts/host-table'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answerAll, drive, openTriage, questionId, startWorkflow } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { correctAnswer } from './correct-answer'
import { listRuns } from './list-runs'

useDatabase()
beforeAll(() => installBuiltIns())

const ID = 'CVE-2026-40887'
const ALL_CLEAR = '未使用受影响版本，不受'
const NO = { finding: 'no' }
const readText = ({ bytes }) => strFromU8(unzipSync(bytes)['word/document.xml']).replace(/<[^>]+>/g, '')
const tool = (name, key) => ({ type: 'tool', tool_name: `triage.${name}`, output_key: key })
const OPENING = { open: tool('open', 'triage'), asset: { ...ASK, topic: 'asset' } }

async function correct(runId, nodeId, finding) {
  await correctAnswer(ANALYST, await questionId(runId, nodeId), { finding })
  return getRun(runId)
}

it('gives today’s report after a correction, and keeps the old file under a name that says so', async () => {
  const { id } = await openTriage(ID)
  const before = await answerAll(id, { ask_asset_check: NO, ask_report: { decision: 'report' } })
  const [link] = before.reports
  expect([link.outdated, before.output]).toEqual([false, { report: link }])
  const written = await getReportFile(link.id)

  const { reports, output, gates } = await correct(id, 'ask_asset_check', 'yes')
  const storyGate = (all) => all.find((gate) => gate.id === 'findings-agree').outdated
  expect([storyGate(before.gates), storyGate(gates)]).toEqual([undefined, true])
  expect(reports).toEqual([{ ...link, outdated: true, current: output.report }])
  expect(output.report.url).toBe(`/api/v1/runs/${id}/report?lang=zh`)
  const today = await getReportFile(output.report.id)
  expect(today.fileName).toBe(output.report.fileName)
  expect([written, today].map((file) => readText(file).includes(ALL_CLEAR))).toEqual([true, false])
  expect(await getReportFile(link.id)).toEqual({ ...written, fileName: `OUTDATED_${link.fileName}` })
})

it('outdates the file for a change that leaves the verdict as it was', async () => {
  const { id } = await openTriage(ID)
  await answerAll(id, { ask_asset_check: NO, ask_report: { decision: 'report' } })
  await setHosts(ANALYST, id, [{ ...BLANK_HOST, host: 'web', status: 'not_affected' }], 0, { late: true })
  expect(await getRun(id)).toMatchObject({
    verdict: { status: 'not_affected' },
    reports: [{ outdated: true }],
  })
})

it('renews what a workflow made of the verdict, also in the run that called it', async () => {
  const values = {
    line: 'It is {{ verdict.status }}',
    affected: '{{ facts.affected }}',
    said: '{{ asset.values.finding }}',
    summary: '{{ summary }}',
    file: '{{ report.url }}',
    kept: 'as written',
  }
  const nodes = {
    ...OPENING,
    collect: tool('collect', 'facts'),
    rate: tool('verdict', 'verdict'),
    word: tool('summary', 'summary'),
    write: { type: 'report' },
    end: { values },
  }
  const edges = Object.keys(nodes).flatMap((id, at, ids) => (at > 0 ? `${ids[at - 1]}>${id}` : []))
  const called = await createWorkflow(COMMAND_LINE, workflow(nodes, edges, { name: 'Called' }))
  await publishWorkflow(COMMAND_LINE, called.id)
  const parent = await drive(
    await startWorkflow({ call: { type: 'subworkflow', workflow_id: called.id } }, [], { text: ID }),
  )
  const childId = parent.questions[0].runId
  await answerAll(childId, { asset: NO })
  expect((await drive(parent.id)).output.output).toMatchObject({ line: 'It is not_affected', said: 'no' })

  const child = await correct(childId, 'asset', 'yes')
  expect(child.output).toEqual({
    line: 'It is affected',
    affected: 'yes',
    said: 'yes',
    summary: expect.stringContaining('确认有资产受影响'),
    file: child.reports[0].current.url,
    kept: 'as written',
  })
  expect(await getRun(parent.id)).toMatchObject({ output: { output: child.output } })
  expect(child.warnings.map(({ code }) => code)).not.toContain('output-outdated')
})

it('withholds what came down an arm that the run would no longer take', async () => {
  const nodes = {
    ...OPENING,
    by: { type: 'branch', select_key: 'asset.values.finding' },
    calm: { values: { advice: 'Nothing to do', said: '{{ asset.values.finding }}' } },
    act: { values: { advice: 'Patch' } },
  }
  const { id } = await drive(
    await startWorkflow(nodes, ['open>asset', 'asset>by', 'by>calm:no', 'by>act'], { text: ID }),
  )
  const codes = ({ warnings }) => warnings.map(({ code }) => code)
  expect(codes(await answerAll(id, { asset: NO }))).not.toContain('output-outdated')
  const run = await correct(id, 'asset', 'yes')
  expect(codes(run)).toContain('output-outdated')
  expect(run.output).toEqual({ advice: null, said: 'yes' })
})

it('withholds what code or a called workflow made of the earlier findings, and keeps the rest', async () => {
  const word = { word: { values: { line: 'It is {{ verdict.status }}' } } }
  const called = await createWorkflow(COMMAND_LINE, workflow(word, [], { name: 'Wording' }))
  await publishWorkflow(COMMAND_LINE, called.id)
  const values = { coded: 'So: {{ copy }}', called: '{{ output.line }}', now: '{{ verdict.status }}', id: 7 }
  const nodes = {
    ...OPENING,
    rate: tool('verdict', 'verdict'),
    code: { type: 'python', code: "outputs['copy'] = inputs['verdict']['status']" },
    call: { type: 'subworkflow', workflow_id: called.id },
    end: { values },
  }
  const edges = ['open>asset', 'asset>rate', 'rate>code', 'code>call', 'call>end']
  const { id } = await drive(await startWorkflow(nodes, edges, { text: ID }))
  await answerAll(id, { asset: NO })
  const clear = { coded: 'So: not_affected', called: 'It is not_affected', now: 'not_affected', id: 7 }
  expect((await drive(id)).output).toEqual(clear)
  const { output } = await correct(id, 'asset', 'yes')
  expect(output).toEqual({ coded: null, called: null, now: 'affected', id: 7 })
})

it.each([
  ['cancelled', { type: 'wait', seconds: 3600 }],
  ['failed', { values: { n: '{{ missing }}' } }],
])(
  'withholds the all-clear of a run that is %s after its report, and keeps bad news',
  async (status, last) => {
    async function stop(finding) {
      const nodes = { ...OPENING, write: { type: 'report' }, last }
      const { id } = await drive(
        await startWorkflow(nodes, ['open>asset', 'asset>write', 'write>last'], { text: ID }),
      )
      await answerAll(id, { asset: { finding } })
      if (status === 'cancelled') await cancelRun(ANALYST, id)
      return getRun(id)
    }
    const run = await stop('no')
    const verdict = { status: 'under_investigation' }
    expect(run).toMatchObject({ status, verdict, reports: [{ outdated: true }] })
    expect((await listRuns(1, { search: run.id })).items).toMatchObject([{ verdict }])
    expect(JSON.parse(String((await exportOpenVex(run.id)).bytes)).statements).toMatchObject([verdict])
    expect(readText(await renderCurrent(run.id, 'zh'))).not.toContain(ALL_CLEAR)
    expect((await stop('yes')).verdict.status).toBe('affected')
  },
)

it('prints a notice as it was last corrected in the combined report', async () => {
  const text = `关于 ${ID} 和 CVE-2021-44228 的通报`
  const { id, proposal } = await addNotice(ANALYST, { fileName: null, bytes: Buffer.from(text) })
  const notice = { issuer: '示例市网信办', title: '漏洞通报', number: '示网办〔2026〕18号' }
  const { runIds } = await startNotice(ANALYST, id, { ...proposal, notice })
  const printed = async () => readText(await renderNoticeReport(id, 'zh'))
  await drive(runIds[0])
  await correctTriageNotice(ANALYST, runIds[0], {
    ...notice,
    number: '示网办〔2026〕81号',
    issuer: '示例省网信办',
  })
  expect(await printed()).toMatch(/示例省网信办：.*《漏洞通报》（示网办〔2026〕81号）/)

  await drive(runIds[1])
  expect(await printed()).not.toContain('18号')
  const shown = (await getNotice(id)).items[1].triage.notice
  expect(shown).toMatchObject({ number: '示网办〔2026〕81号', issuer: '示例省网信办' })
  await correctTriageNotice(ANALYST, runIds[1], { ...shown, number: '示网办〔2026〕82号', title: '紧急通报' })
  await answerAll(runIds[0], { ask_asset_check: NO })
  expect(await printed()).toMatch(/示例省网信办：.*《紧急通报》（示网办〔2026〕82号）/)

  await cancelRun(ANALYST, runIds[0])
  await cancelRun(ANALYST, runIds[1])
  expect(await printed()).not.toContain(ALL_CLEAR)
  expect((await composeNoticeReport(await getNotice(id), 'zh')).verdict.status).toBe('under_investigation')
})

import { beforeAll, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { createWorkflow } from '@/lib/engine/library/workflows'
import { builtInTools } from '@/lib/engine/tools/registry'
import { db } from '@/lib/platform/db/client'
import { findStoredReport, getReportFile, renderCurrent } from '@/lib/report/files/reports'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { loadCase } from '@/lib/triage/cases/load-case'
import { listOpenQuestions } from '@/lib/triage/inbox/list'
import { listOpenTriages, listRuns } from '@/lib/triage/runs/list-runs'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answer, drive, openTriage, person } from '@/test/runs'
import { workflow } from '@/test/workflows'
import { closeQuestions } from './answers'
import { startTestRun, tryNode, tryTool } from './trials'

useDatabase()
beforeAll(() => installBuiltIns())

const EDITOR = person('editor')
const ID = 'CVE-2024-90001'
const stored = async (...args) => (await createWorkflow(EDITOR, workflow(...args))).id

describe('a test run', () => {
  it('is marked, stays off the home page, and writes a report that says what it is', async () => {
    const real = await openTriage(ID)
    const test = await drive(
      await startTestRun(EDITOR, { workflowId: VULN_TRIAGE, revision: 1, input: { text: ID } }),
    )
    expect([real.test, test.test, test.status]).toEqual([false, true, 'waiting'])
    expect((await listRuns()).items.map((run) => run.test)).toEqual([true, false])
    expect(await listOpenTriages()).toMatchObject({ total: 1, items: [{ id: real.id }] })
    expect(await listOpenQuestions(EDITOR)).toMatchObject({ total: 1, items: [{ runId: real.id }] })

    expect((await renderCurrent(test.id, 'en')).model.title).toMatch(/^\[TEST\] /)
    expect(JSON.stringify((await renderCurrent(real.id, 'zh')).model)).not.toContain('工作流测试')
    await closeQuestions(EDITOR, test.id)
    await drive(test.id)
    const { fileName, model } = await findStoredReport(test.id, 'zh')
    expect(fileName).toMatch(/^TEST_vul_triage_/)
    expect(model.title).toMatch(/^【测试】/)
    expect(model.body[0].spans[0].text).toContain('工作流测试')
  })

  it('runs an unpublished draft, whose questions an editor may answer for their assignee', async () => {
    const workflowId = await stored({ q: { ...ASK, assignee: 'chief@example.test' } })
    const { id } = await drive(await startTestRun(EDITOR, { workflowId }))
    await expect(answer(id, 'q', { finding: 'no' })).rejects.toMatchObject({ code: 'not-assignee' })
    await answer(id, 'q', { finding: 'no' }, EDITOR)
    expect((await drive(id)).status).toBe('succeeded')
  })

  it('is refused for a draft with errors, a missing input or a revision that is not there', async () => {
    for (const [code, request] of [
      ['unknown-node', { workflowId: await stored({ a: {} }, ['a>ghost']) }],
      ['invalid-input', { workflowId: VULN_TRIAGE }],
      ['invalid-input', { workflowId: VULN_TRIAGE, input: [] }],
      ['revision-not-found', { workflowId: VULN_TRIAGE, revision: 2 }],
    ]) {
      await expect(startTestRun(EDITOR, request)).rejects.toMatchObject({ code })
    }
  })
})

describe('one node', () => {
  const nodes = {
    broken: { type: 'ask' },
    add: { values: { n: '{{ n + 1 }}' } },
    pick: { type: 'branch', select_key: 'n' },
    q: { ...ASK, prompt: 'Is {{ n }} right?' },
    rescue: {},
    write: { type: 'report' },
    odd: { type: 'teleport' },
  }
  const edges = ['add>pick', 'add>rescue:error', 'pick>q:1', 'pick>rescue:2', 'q>write']
  const attempt = async (nodeId, input, subject) =>
    tryNode(EDITOR, { workflowId: await stored(nodes, edges), revision: 1, nodeId, input, subject })

  it.each([
    ['add', { n: 1 }, { output: { n: 2 }, error: null, next: ['pick'] }],
    ['add', {}, { output: null, error: { code: 'missing-value' }, next: ['rescue'] }],
    ['pick', { n: 2 }, { error: null, next: ['rescue'] }],
    ['pick', { n: 3 }, { error: { code: 'no-matching-edge' }, next: [] }],
    ['q', { n: 4 }, { output: null, form: { prompt: { en: 'Is 4 right?' } }, next: ['write'] }],
    ['broken', {}, { error: { code: 'invalid-definition' } }],
    ['odd', {}, { error: { code: 'unsupported-node-type' } }],
    ['write', {}, { error: { code: 'subject-needed' } }],
  ])('%s on %j, in a draft with errors', async (nodeId, input, trial) => {
    expect(await attempt(nodeId, input)).toMatchObject(trial)
  })

  it('writes a marked report for a scratch triage, which a trial on a later day clears away', async () => {
    const { output } = await attempt('write', {}, ID)
    expect((await getReportFile(output.report.id)).fileName).toContain(`TEST_vul_triage_${ID}`)
    await db().run.updateMany({ data: { createdAt: new Date(0) } })
    const listed = (await listRuns()).total
    await tryTool(EDITOR, { name: 'triage.match_assets' })
    await expect(getReportFile(output.report.id)).rejects.toMatchObject({ code: 'report-not-found' })
    expect((await listRuns()).total).toBe(listed)
  })
})

describe('one tool', () => {
  it('works for every tool, and leaves a real triage of the same flaw and the lists alone', async () => {
    const { id } = await openTriage(ID)
    const state = () => Promise.all([loadCase(id), listRuns(), listOpenTriages()])
    const before = await state()
    const args = {
      key: ID,
      text: ID,
      vulnerability_id: ID,
      runId: id,
      notice: { issuer: 'Trial' },
      hosts: ['web'],
      product: 'nginx',
    }
    for (const { name } of builtInTools()) {
      expect(await tryTool(EDITOR, { name, args, subject: ID }), name).toMatchObject({ error: null })
    }
    expect(await state()).toEqual(before)
  })

  it('gives its result or its cause', async () => {
    const verdict = await tryTool(EDITOR, { name: 'triage.verdict', subject: 'A flaw with no id' })
    expect(verdict.output).toMatchObject({ status: 'under_investigation' })
    const opened = await tryTool(EDITOR, {
      name: 'triage.open',
      args: { text: 'CVE-2024-90002' },
      subject: ID,
    })
    expect(opened.output).toEqual({ id: 'CVE-2024-90002' })
    expect((await tryTool(EDITOR, { name: 'intel.look_up' })).error.code).toBe('invalid-arguments')
    await expect(tryTool(EDITOR, { name: 'none' })).rejects.toMatchObject({ code: 'tool-not-found' })
  })
})

it.each([startTestRun, tryNode, tryTool])('%o is for editors', async (attempt) => {
  await expect(attempt(ANALYST, {})).rejects.toMatchObject({ code: 'forbidden' })
})

import { strFromU8, unzipSync } from 'fflate'
import { beforeAll, describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { startRun } from '@/lib/engine/runs/start-run'
import { cveRowOf } from '@/lib/evidence/intel/sources/cve'
import { readKevCatalog, saveKev } from '@/lib/evidence/intel/sources/kev-catalog'
import { getReportFile } from '@/lib/report/files/reports'
import { startTriage } from '@/lib/triage/runs/start-triage'
import { useDatabase } from '@/test/database'
import { saveCves } from '@/test/evidence'
import { cveJson, kevJson } from '@/test/intel-records'
import { ANALYST, answer, answerAll, drive, openQuestions, openTriage, stepStatuses } from '@/test/runs'
import { VULN_TRIAGE } from './built-in'
import { loadCase } from './load-case'

useDatabase()

const ID = 'CVE-2024-90001'
const OTHER = 'CVE-2024-90002'
const FOUR = ['ask_exposure', 'ask_attack_traces', 'ask_compromise', 'ask_remediation']
const NO = { finding: 'no', checked: '3月24日至4月23日的访问日志' }

beforeAll(async () => {
  await installBuiltIns()
  await saveCves([cveRowOf(cveJson(ID, { metrics: [{ cvssV3_1: { baseScore: 9.1 } }] }))], 'import')
  await saveKev(readKevCatalog(kevJson([OTHER])), 'import')
})

async function reportText({ reports: [report] }) {
  const files = unzipSync((await getReportFile(report.id)).bytes)
  return strFromU8(files['word/document.xml']).replace(/<[^>]+>/g, '')
}

async function stopWaiting(id) {
  await closeQuestions(ANALYST, id)
  return drive(id)
}

const warningCodes = ({ warnings }) => warnings.map(({ code }) => code)

it('really waits at each question, and reports what was answered', async () => {
  const run = await openTriage(`请排查${ID.toLowerCase()}。`, { notice: { issuer: '示例市网信办' } })
  expect(run).toMatchObject({ status: 'waiting', vulnerabilityId: ID, reports: [], warnings: [] })
  expect(openQuestions(run)).toEqual(['ask_asset_check'])

  const affected = await answerAll(run.id, { ask_asset_check: { finding: 'yes', hosts: ['web-1', 'web-2'] } })
  expect(openQuestions(affected)).toEqual(FOUR)
  expect(affected.verdict).toMatchObject({
    status: 'affected',
    level: 'high',
    bestCase: 'low',
    decisive: FOUR,
  })

  const answered = await answerAll(run.id, {
    ask_remediation: { finding: 'yes', hosts: ['web-1', 'web-2'] },
    ask_exposure: { finding: 'yes', hosts: ['web-1'] },
    ask_attack_traces: NO,
    ask_compromise: NO,
  })
  expect(openQuestions(answered)).toEqual(['ask_report'])
  const summary = answered.questions.at(-1).form.fields.find(({ key }) => key === 'summary').suggestion

  const ended = await answerAll(run.id, {
    ask_report: { decision: 'report', scope: '全部生产系统', summary },
  })
  expect(ended).toMatchObject({ status: 'succeeded', output: { report: ended.reports[0] } })
  expect(ended.verdict).toEqual({
    status: 'fixed',
    level: 'low',
    bestCase: 'low',
    incident: false,
    unconfirmed: [],
    decisive: [],
  })
  expect((await loadCase(run.id)).report).toMatchObject({ scope: '全部生产系统', summary: null })
  expect(ended.reports[0].fileName).toMatch(/^vul_triage_CVE-2024-90001_\d{8}\.docx$/)
  const text = await reportText(ended)
  for (const part of ['示例市网信办', 'web-2', '全部生产系统', NO.checked]) expect(text).toContain(part)
  expect(text).not.toContain('报告完整性提示')
})

it('takes silence as unknown, never as "not affected", and says so in a draft', async () => {
  const run = await stopWaiting((await openTriage(ID)).id)
  expect(run.status).toBe('succeeded')
  expect(run.questions.map(({ state }) => state)).toEqual(Array(6).fill('closed'))
  expect(run.verdict).toMatchObject({
    status: 'under_investigation',
    level: 'high',
    unconfirmed: ['ask_asset_check', ...FOUR],
  })
  const text = await reportText(run)
  expect(text).toContain('报告完整性提示')
  expect(text).toContain('（草稿）')
  expect(text).not.toContain('未发现')
})

it('skips the four questions after a confirmed "no", and writes no report if none is wanted', async () => {
  const run = await answerAll((await openTriage(ID)).id, {
    ask_asset_check: { finding: 'no' },
    ask_report: { decision: 'no_report' },
  })
  expect(run).toMatchObject({
    status: 'succeeded',
    reports: [],
    verdict: { status: 'not_affected', level: 'none', unconfirmed: [] },
  })
  expect(FOUR.map((id) => stepStatuses(run)[id])).toEqual(Array(4).fill('skipped'))
})

it('asks the four after "unknown", and wants to know what was examined for a "no"', async () => {
  const run = await answerAll((await openTriage(ID)).id, { ask_asset_check: { finding: 'unknown' } })
  expect(openQuestions(run)).toEqual(FOUR)
  for (const nodeId of ['ask_attack_traces', 'ask_compromise']) {
    await expect(answer(run.id, nodeId, { finding: 'no' })).rejects.toThrow('(checked): is required')
  }
  const after = await answerAll(run.id, { ask_compromise: { finding: 'yes' } })
  expect(after.verdict).toMatchObject({ incident: true, level: 'high', bestCase: 'high' })
})

describe('the subject', () => {
  it('is chosen by the analyst among several ids', async () => {
    const run = await openTriage(`${ID}, ${OTHER}`)
    expect(run.questions[0].form.fields[0].options.map(({ value }) => value)).toEqual([ID, OTHER])
    expect((await answerAll(run.id, { ask_vulnerability: { id: OTHER } })).vulnerabilityId).toBe(OTHER)
    expect((await loadCase(run.id)).intelligence.kev).toBe(true)
  })

  it('is not guessed when nobody chooses', async () => {
    const run = await stopWaiting((await openTriage(`${ID}, ${OTHER}`)).id)
    expect(run).toMatchObject({ status: 'failed', error: { code: 'several-ids' }, reports: [] })
  })

  it('gets a local id of its own when it has none, and goes by its name', async () => {
    const [first, second] = [
      await openTriage('某OA系统文件上传漏洞'),
      await openTriage('某OA系统文件上传漏洞'),
    ]
    expect(first.vulnerabilityId).toMatch(/^LOCAL-\d{4}-\d{4}$/)
    expect(second.vulnerabilityId).not.toBe(first.vulnerabilityId)
    expect(warningCodes(first)).toEqual(['no-intelligence'])
    expect(await reportText(await stopWaiting(first.id))).toContain('某OA系统文件上传漏洞')
  })

  it('comes with a warning about a broken id beside it, also before it is chosen', async () => {
    expect((await openTriage(`${ID}/90002`)).warnings).toMatchObject([
      { code: 'malformed-id', message: expect.stringContaining(`${ID}/90002`) },
    ])
    const choosing = await openTriage(`${ID} ${OTHER} CVE-2024-9`)
    expect(openQuestions(choosing)).toEqual(['ask_vulnerability'])
    expect(warningCodes(choosing)).toEqual(['malformed-id'])
  })
})

it('refuses a typing mistake at the form, and fails a script’s run with the same cause', async () => {
  for (const [input, code] of [
    [{ text: 'CVE-2024-9' }, 'malformed-id'],
    [{ text: ID, notice: { deadline: 'soon' } }, 'invalid-notice'],
  ]) {
    await expect(startTriage(ANALYST, input)).rejects.toMatchObject({ code })
    expect(await drive(await startRun(ANALYST, VULN_TRIAGE, input))).toMatchObject({
      status: 'failed',
      error: { code },
      questions: [],
    })
  }
})

it('stores U+0000 and lone surrogates as they are, and still writes the report', async () => {
  const odd = 'a\0b\ud800c'
  const { id } = await openTriage(`flaw ${odd}`, { notice: { title: odd } })
  await answer(id, 'ask_asset_check', { finding: 'yes', notes: `note ${odd}` })
  const run = await stopWaiting(id)
  expect(run).toMatchObject({ status: 'succeeded', input: { text: `flaw ${odd}` } })
  expect(run.questions[0].values.notes).toBe(`note ${odd}`)
  expect(await reportText(run)).toContain('note a\ufffdb\ufffdc')
})

import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { publishWorkflow } from '@/lib/engine/library/workflows'
import { answerQuestion, closeQuestions } from '@/lib/engine/runs/answers'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { blockText } from '@/lib/report/document/model'
import { toPdf } from '@/lib/report/files/pdf'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { removeOldRuns, setRetention } from '@/lib/triage/runs/retention'
import { setLetterhead } from '@/lib/triage/settings'
import { useDatabase } from '@/test/database'
import { recordPrintedLevels } from '@/test/earlier-rules'
import { APPROVER, editionIn, seen } from '@/test/editions'
import { lacksPrograms } from '@/test/programs'
import { ANALYST, answerAll, drive, openTriage } from '@/test/runs'
import { LETTERHEAD } from '@/test/triage-cases'
import { discardEdition, writeEdition } from './draft'
import { issueEdition } from './issue'
import { listAwaitingApproval, listEditions } from './list'
import { decideEdition, setSelfApproval, submitEdition } from './review'
import { editionFile, viewEdition } from './view'

useDatabase()
beforeAll(() => installBuiltIns())

const newRun = async () => (await openTriage('CVE-2026-40887')).id
const issue = async (id, serial) => issueEdition(ANALYST, id, await seen(id, { serial }))
const refusal = (code) => expect.objectContaining({ code })
const states = async (runId) =>
  (await listEditions({ runId })).items.map(({ kind, state }) => `${kind} ${state}`)

it('keeps the first edition byte for byte while answers, letterhead and workflow change, and says what changed', async () => {
  const runId = await newRun()
  const first = await editionIn('approved', runId)
  await issue(first, 7)
  const { bytes, fileName } = await editionFile(first)
  const issued = await viewEdition(first)
  expect(issued).toMatchObject({
    sha256: createHash('sha256').update(bytes).digest('hex'),
    workflow: { id: VULN_TRIAGE, revision: 1 },
  })
  expect([issued.model.title, issued.model.number]).toEqual([
    expect.stringMatching(/报告（初报）$/),
    expect.stringMatching(/^示数〔\d{4}〕7号$/),
  ])

  await answerAll(runId, { ask_asset_check: { finding: 'no' } })
  expect(await states(runId)).toEqual(['follow_up draft', 'initial issued'])
  const second = await editionIn('approved', runId, { kind: 'final', nextSteps: null })
  expect((await viewEdition(second)).suggestedSerial).toBe(8)
  await expect(issue(second, 7)).rejects.toEqual(refusal('number-taken'))
  await issue(second, 8)
  expect(blockText((await viewEdition(second)).model.body[1])).toMatch(
    /^与初报（示数〔\d{4}〕7号）相比.*风险等级由“暂定高”变为“无”.*有无资产受影响由“尚未核实”变为“否”。$/,
  )
  expect((await editionFile(second)).fileName).toBe(fileName.replace('.docx', '_2.docx'))

  await setLetterhead(COMMAND_LINE, { ...LETTERHEAD, name: '另一个单位' })
  await editWorkflow(COMMAND_LINE, VULN_TRIAGE, {
    baseRevision: 1,
    ops: [{ op: 'update_workflow', set: { name: 'Other' } }],
  })
  await publishWorkflow(COMMAND_LINE, VULN_TRIAGE)
  await closeQuestions(ANALYST, runId)
  await drive(runId)
  await db().run.update({ where: { id: runId }, data: { finishedAt: new Date(0) } })
  await setRetention(COMMAND_LINE, { days: 1, triages: true })
  await removeOldRuns()
  await expect(discardEdition(ANALYST, first, await seen(first))).rejects.toEqual(refusal('already-issued'))
  await expect(
    db().edition.update({ where: { id: first }, data: { bytes: new Uint8Array() } }),
  ).rejects.toThrow(/cannot be changed/)
  expect(Buffer.compare((await editionFile(first)).bytes, bytes)).toBe(0)
  expect((await viewEdition(first)).model).toEqual(issued.model)
})

it.each([
  ['zh', null, { level: 'high', provisional: true }],
  ['en', null, { level: 'high', provisional: true }],
  ['zh', 'no', { level: 'none', provisional: false }],
  ['en', 'no', { level: 'none', provisional: false }],
])('keeps the level that it printed in %s, and an upgrade recovers it', async (language, finding, level) => {
  const runId = await newRun()
  if (finding) await answerAll(runId, { ask_asset_check: { finding } })
  const id = await editionIn('approved', runId, { language, recipient: '风险等级为低' })
  await issue(id, (await viewEdition(id)).suggestedSerial)
  const row = await db().edition.findUnique({ where: { id } })
  expect(JSON.parse(row.findingsJson)).toMatchObject(level)

  // In release 0.1.0 a nil report gave its level too.
  const modelJson = row.modelJson
    .replace('排查范围内未使用受影响版本', '风险等级为无')
    .replace('the assets in scope are not affected', 'the risk level is none.')
  const earlier = { ...row, modelJson, id: `${id}-0.1.0`, sequence: 0, numberYear: 2000, findingsJson: null }
  await db().edition.create({ data: earlier })
  await recordPrintedLevels()
  const { findingsJson, ...rest } = await db().edition.findUnique({ where: { id: earlier.id } })
  expect(JSON.parse(findingsJson)).toEqual(level)
  expect({ ...rest, findingsJson: null }).toEqual(earlier)
  await expect(db().edition.delete({ where: { id: earlier.id } })).rejects.toThrow(/cannot be changed/)
})

it('needs a second person, who decides on the version that they saw', async () => {
  const runId = await newRun()
  const id = await editionIn('review', runId)
  const approval = await seen(id, { approve: true })
  await expect(issue(id, 20)).rejects.toEqual(refusal('wrong-state'))
  await expect(decideEdition(ANALYST, id, approval)).rejects.toEqual(refusal('own-report'))
  expect([
    (await listAwaitingApproval(ANALYST)).length,
    (await listAwaitingApproval(APPROVER)).length,
  ]).toEqual([0, 1])

  await expect(decideEdition(APPROVER, id, { ...approval, approve: false })).rejects.toEqual(
    refusal('comment-needed'),
  )
  await decideEdition(APPROVER, id, { ...approval, approve: false, comment: '范围写清楚' })
  expect(await viewEdition(id)).toMatchObject({
    state: 'draft',
    returned: { by: 'Li', comment: '范围写清楚' },
  })
  expect(await listAwaitingApproval(APPROVER)).toEqual([])

  // Whoever touches the wording is an author too.
  const { wording, kind, language } = await viewEdition(id)
  await writeEdition(APPROVER, id, await seen(id, { ...wording, kind, language }))
  await submitEdition(ANALYST, id, await seen(id))
  await expect(decideEdition(APPROVER, id, approval)).rejects.toEqual(refusal('edition-changed'))
  await expect(decideEdition(APPROVER, id, await seen(id, { approve: true }))).rejects.toEqual(
    refusal('own-report'),
  )
  await setSelfApproval(COMMAND_LINE, true)
  await decideEdition(APPROVER, id, await seen(id, { approve: true }))
  await setSelfApproval(COMMAND_LINE, false)
  expect(await states(runId)).toEqual(['initial approved'])
})

it('issues once on a double click, and gives a number to one of two reports', async () => {
  const [one, other] = [
    await editionIn('approved', await newRun()),
    await editionIn('approved', await newRun()),
  ]
  const outcomes = await Promise.allSettled([one, one, other, other].map((id) => issue(id, 30)))
  expect(outcomes.map(({ reason }) => reason?.code ?? 'issued').sort()).toEqual([
    'issued',
    'issued',
    'number-taken',
    'number-taken',
  ])
  expect(
    await db().auditEvent.count({ where: { action: 'edition.issued', detailJson: { contains: '〕30号' } } }),
  ).toBe(1)
})

it('issues while more clicks wait for the run than the pool has connections', async () => {
  const runId = await newRun()
  const id = await editionIn('approved', runId)
  await Promise.all(Array.from({ length: 14 }, () => issue(id, 31)))
  expect(await states(runId)).toEqual(['initial issued'])
})

it('counts whoever typed the wording on the run’s last question as an author', async () => {
  const { id: userId } = await db().user.create({
    data: { id: 'typist', name: 'Wang', email: 'wang@example.test', role: 'analyst' },
  })
  const [typist, runId] = [{ ...APPROVER, id: userId }, await newRun()]
  const { questions } = await answerAll(runId, { ask_asset_check: { finding: 'no' } })
  await answerQuestion(typist, questions.at(-1).id, { decision: 'report', scope: '全部系统' })
  const id = await editionIn('review', runId)
  await expect(decideEdition(typist, id, await seen(id, { approve: true }))).rejects.toEqual(
    refusal('own-report'),
  )
})

it('refuses a verdict that has been overtaken, and drafts a follow-up after a lesser change', async () => {
  const runId = await newRun()
  const stale = await editionIn('approved', runId)
  await answerAll(runId, { ask_asset_check: { finding: 'yes' } })
  await expect(issue(stale, 40)).rejects.toEqual(refusal('report-outdated'))

  const id = await editionIn('approved', runId)
  await answerAll(runId, { ask_exposure: { finding: 'yes' } })
  await issue(id, 40)
  expect(await states(runId)).toEqual(['follow_up draft', 'initial issued'])
})

it('does not submit what prints a × or fails a gate', async () => {
  const runId = await newRun()
  await expect(editionIn('review', runId, { scope: null, nextSteps: null })).rejects.toThrow(
    'lacks the next steps',
  )
  await expect(editionIn('review', runId, { summary: '经排查，我局不受该漏洞影响。' })).rejects.toEqual(
    refusal('gates-failed'),
  )
  expect(await states(runId)).toEqual(['initial draft'])
})

it.skipIf(lacksPrograms('soffice', 'pdftotext'))(
  'gives a PDF, marked as a draft until it is issued',
  async () => {
    const { fileName, bytes } = await toPdf(await editionFile(await editionIn('draft', await newRun())))
    expect(fileName).toMatch(/^DRAFT_vul_triage_CVE-2026-40887_\d{8}\.pdf$/)
    expect(String(execFileSync('pdftotext', ['-', '-'], { input: bytes })).replace(/\s/g, '')).toContain(
      '（初报）（草稿）',
    )
  },
)

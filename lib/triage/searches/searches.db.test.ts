import { beforeAll, expect, test } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { addAttachment } from '@/lib/engine/questions/attachments'
import { closeQuestions } from '@/lib/engine/runs/answers'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { getEdition, storedEdition } from '@/lib/report/editions/edition'
import { issueEdition } from '@/lib/report/editions/issue'
import { loadCase } from '@/lib/triage/cases/load-case'
import { answerFlawsThroughLink, viewLink } from '@/lib/triage/inbox/link-holder'
import { sendToUnits } from '@/lib/triage/inbox/send-triage'
import { answerFlaws } from '@/lib/triage/notices/answer-flaws'
import { sendNotice } from '@/lib/triage/notices/send-notice'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { removeOldRuns, setRetention } from '@/lib/triage/runs/retention'
import { removeUnit } from '@/lib/triage/units/send'
import { addUnits, listUnits } from '@/lib/triage/units/units'
import { ok, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { editionIn, seen } from '@/test/editions'
import { ANALYST, drive, openQuestions, openTriage } from '@/test/runs'
import { ATTEMPTS, FAILED, hit, LOG, search } from '@/test/searches'
import { confirmNotice, none } from '@/test/sent-notice'
import { returnForm, tell } from '@/test/story'
import { readSheets } from '@/test/workbooks'
import { exportSearchSheet, getSearch, listSearches } from './read-searches'
import { recordSearch, withdrawSearch } from './record-search'
import { searchRequestFor } from './request'

useDatabase()
setUpApi()
let [east, west] = ['', '']
beforeAll(async () => {
  await installBuiltIns()
  await addUnits(ANALYST, { text: 'East\nWest' })
  ;[east, west] = (await listUnits()).map(({ id }) => id)
})

const ID = 'CVE-2026-40887'
const NO = { finding: 'no', checked: 'WAF alerts of April' }
const NEEDED = { code: 'justification-needed' }
const record = (runId, found, unitId = null) => recordSearch(runId, unitId, found, ANALYST)
const conflictsOf = async (runId) => assess(await loadCase(runId)).conflicts.map(({ kind }) => kind)

async function investigated() {
  const { id } = await openTriage(ID)
  await tell(id, null, 'asset', { finding: 'yes', hosts: [{ host: 'shop-affected', ip: '192.0.2.10' }] })
  return id
}

test('a “no” needs a justification that was written with the hits in sight', async () => {
  const id = await investigated()
  expect(await searchRequestFor(id, null)).toMatchObject({
    ids: [ID, 'GHSA-9PP3-53P2-WW9V'],
    period: { from: '2026-04-21T16:00:00.000Z' },
    hosts: [{ name: 'shop-affected', addresses: ['192.0.2.10'] }],
  })
  await record(id, search(ATTEMPTS))
  await expect(tell(id, null, 'traces', { ...NO, notes: 'Zhang looked' })).rejects.toMatchObject(NEEDED)
  const justified = { ...NO, justification: 'Our own scanner' }
  await tell(id, null, 'traces', justified)
  await record(id, search(ATTEMPTS))
  await record(id, search([], FAILED))
  expect([await conflictsOf(id), (await loadCase(id)).searches.map(({ total }) => total)]).toEqual([
    [],
    [14, 0],
  ])
  await record(id, search([...ATTEMPTS, hit({ source: '198.51.100.7' })]))
  expect([await conflictsOf(id), (await loadCase(id)).searches.length]).toEqual([['answer-and-hits'], 1])
  await expect(tell(id, null, 'traces', { ...justified, notes: 'Again' })).rejects.toMatchObject(NEEDED)
  await tell(id, null, 'traces', { ...NO, justification: 'Both scanners are ours' })
  expect(await conflictsOf(id)).toEqual([])
})

test('hits after an all-clear outdate its report and open the questions, until the search is withdrawn', async () => {
  const { id } = await openTriage(ID)
  await tell(id, null, 'asset', { finding: 'no' })
  await closeQuestions(ANALYST, id)
  expect(await drive(id)).toMatchObject({ status: 'succeeded', reports: [{ outdated: false }] })
  const found = await record(id, search([hit({ request: '=cmd\0' })], LOG))
  const run = await drive(id)
  expect(run).toMatchObject({ verdict: { status: 'under_investigation' }, reports: [{ outdated: true }] })
  expect(openQuestions(run)).toContain('ask_attack_traces')
  const [sheet] = await readSheets((await exportSearchSheet(found.id, 'en')).bytes)
  expect(sheet.rows[2].slice(0, 4)).toEqual([
    '2026-04-22 11:00:00',
    '203.0.113.5',
    '192.0.2.10',
    'shop-affected',
  ])
  await expect(withdrawSearch(ANALYST, found.id, null)).rejects.toMatchObject({ code: 'reason-needed' })
  await withdrawSearch(ANALYST, found.id, 'The log of another site')
  const after = await drive(id)
  expect([after.verdict.status, openQuestions(after)]).toEqual(['not_affected', []])
})

test('“we run none of these” and a link are refused for the flaw and the part that have hits', async () => {
  const { id, runIds } = await confirmNotice()
  await sendNotice(ANALYST, id, { unitIds: [east, west] })
  await record(runIds[0], search(ATTEMPTS))
  await record(runIds[1], search(ATTEMPTS, LOG), east)
  const outcomes = ({ flaws }) => flaws.map(({ outcome, error }) => error?.code ?? outcome)
  const answers = none(runIds, { notes: 'We run none of these' })
  expect(outcomes(await answerFlaws(ANALYST, id, { answers }))).toEqual([NEEDED.code, 'answered', 'answered'])
  const [ofEast, ofWest] = (await ok(`POST /notices/${id}/links`)).links.map(({ url }) =>
    url.split('/').at(-1),
  )
  const shown = async (token) =>
    (await viewLink(token)).reply.flaws.map(({ searches }) => searches.searches.length)
  expect([await shown(ofEast), await shown(ofWest)]).toEqual([
    [0, 1, 0],
    [0, 0, 0],
  ])
  const reply = async (token, given) =>
    outcomes(await answerFlawsThroughLink(token, { name: 'Li', answers: given }))
  expect(await reply(ofWest, answers)).toEqual(['answered', 'answered', 'answered'])
  expect(await reply(ofEast, answers)).toEqual(['answered', NEEDED.code, 'answered'])
  expect(await reply(ofEast, none([runIds[1]], { justification: 'Scans of a static site' }))).toEqual([
    'answered',
  ])
  await expect(removeUnit(ANALYST, runIds[1], east, { reason: 'Done' })).rejects.toMatchObject({
    code: 'unit-has-findings',
  })
  const later = [
    { runId: runIds[0], values: { finding: 'yes', hosts: ['gate-01'] } },
    { runId: runIds[0], question: 'traces', values: NO },
  ]
  expect(outcomes(await answerFlaws(ANALYST, id, { answers: later }))).toEqual([NEEDED.code])
})

test('a returned form that says “no” to hits waits for the analyst’s reason, which becomes its justification', async () => {
  const { id } = await openTriage(ID)
  await sendToUnits(ANALYST, id, { unitIds: [east, west], due: '2099-01-01' })
  for (const unit of [east, west]) await record(id, search(ATTEMPTS), unit)
  const forms = [
    [
      east,
      { asset: { finding: 'Yes' }, traces: { finding: 'No', checked: 'WAF alerts', notes: 'Li looked' } },
    ],
    [west, { asset: { finding: 'No', justification: 'Not installed' } }],
  ]
  for (const [unit, answers] of forms) {
    await expect(returnForm(id, unit, answers)).rejects.toThrow('but TDP shows 14 attempts')
    await returnForm(id, unit, answers, [], { reason: 'A drill, says the unit' })
  }
  expect(await conflictsOf(id)).toEqual([])
  expect((await loadCase(id)).units[0].questions[2].answer.justification).toBe('A drill, says the unit')
})

test('an edition keeps its searches and files, retention spares them, and reopening keeps the hits', async () => {
  const id = await investigated()
  const file = await addAttachment(ANALYST, id, { name: 'waf.png', bytes: new Uint8Array(3) })
  const first = await record(id, search(ATTEMPTS))
  await record(id, search([], LOG))
  await tell(id, null, 'traces', { finding: 'yes', attachments: [file.id] })
  await closeQuestions(ANALYST, id)
  await drive(id)
  const edition = await editionIn('approved', id)
  await issueEdition(ANALYST, edition, await seen(edition, { serial: 1 }))
  await record(id, search([...ATTEMPTS, hit()]))
  const [{ triage }] = storedEdition.basis.read((await getEdition(edition)).basisJson).items
  expect(triage.searches).toMatchObject([{ id: first.id, total: 14 }, { total: 0 }])
  expect(triage.questions[2].answer.files).toEqual([{ id: file.id, name: 'waf.png' }])
  expect(await db().edition.count({ where: { runId: id, state: 'draft' } })).toBe(1)

  const again = await openTriage(ID, { earlierRunId: id })
  expect((await loadCase(again.id)).searches).toMatchObject([{ total: 15 }])
  await closeQuestions(ANALYST, again.id)
  await drive(again.id)
  await db().run.updateMany({ where: { id: { in: [id, again.id] } }, data: { finishedAt: new Date(0) } })
  await setRetention(COMMAND_LINE, { days: 1, triages: true })
  expect(await removeOldRuns()).toBe(1)
  expect(await db().search.count({ where: { runId: again.id } })).toBe(0)
  expect((await getSearch(first.id)).hits).toHaveLength(14)
})

test('the organisation’s hits on a unit’s host need that unit’s justification, and show it nothing else', async () => {
  const { id, runIds } = await confirmNotice()
  const [runId] = runIds
  await sendNotice(ANALYST, id, { unitIds: [east, west] })
  await tell(runId, east, 'asset', { finding: 'yes', hosts: [{ host: 'east-web', ip: '192.0.2.10' }] })
  await tell(runId, east, 'traces', NO)
  const hits = ['192.0.2.10', '192.0.2.10', '192.0.2.20', 'hq-portal'].map((target) =>
    hit({ host: null, target }),
  )
  const found = await record(runId, search(hits, { hosts: [{ name: 'hq-portal', addresses: [] }] }))
  const { conflicts } = assess(await loadCase(runId))
  expect(conflicts).toMatchObject([{ kind: 'answer-and-hits', unit: { id: east }, searches: [{ total: 2 }] }])
  await expect(tell(runId, east, 'traces', { ...NO, notes: 'Again' })).rejects.toMatchObject(NEEDED)
  await tell(runId, east, 'traces', { ...NO, justification: 'Our own scanner' })
  expect(await conflictsOf(runId)).toEqual([])

  await tell(runId, west, 'asset', { finding: 'yes', hosts: [{ host: 'west-web', ip: '192.0.2.20' }] })
  const token = (await ok(`POST /notices/${id}/links`)).links[1].url.split('/').at(-1)
  const view = await viewLink(token)
  expect(view.reply.flaws[0].searches).toMatchObject({
    searches: [{ total: 1, hosts: ['west-web'], rows: [], isCentral: true }],
    contested: expect.arrayContaining(['traces']),
  })
  expect(JSON.stringify(view)).not.toMatch(/hq-portal|east-web|192\.0\.2\.10|203\.0\.113/)
  const reply = async (values) => {
    const answers = [{ runId, question: 'traces', values }]
    const [{ outcome, error }] = (await answerFlawsThroughLink(token, { name: 'Li', answers })).flaws
    return error?.code ?? outcome
  }
  expect([await reply(NO), await reply({ ...NO, justification: 'A drill of ours' })]).toEqual([
    NEEDED.code,
    'answered',
  ])
  expect((await listSearches(runId)).parts).toMatchObject([{ unitId: null, searches: [{ id: found.id }] }])

  // The form names the host and denies its hits at once.
  await record(runIds[1], search(hits))
  const form = [
    runIds[1],
    east,
    { asset: { finding: 'Yes' }, traces: { finding: 'No', checked: 'WAF alerts' } },
    [['east-web', '192.0.2.10']],
  ]
  await expect(returnForm(...form)).rejects.toThrow('but TDP shows 2 attempts')
  await returnForm(...form, { reason: 'A drill, says the unit' })
  expect(await conflictsOf(runIds[1])).toEqual([])
})

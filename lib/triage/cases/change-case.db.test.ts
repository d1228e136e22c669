import { beforeAll, describe, expect, it, vi } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { startFile } from '@/lib/engine/runs/start-run'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, answer, answerAll, drive, openQuestions, openTriage, person } from '@/test/runs'
import { host } from '@/test/triage-cases'
import { VULN_TRIAGE_WORKFLOW } from './built-in'
import { openCase, refreshIntelligence, setFacts, setHosts, setNotice } from './change-case'
import { loadGuidance } from './guidance'
import { findCase, loadCase } from './load-case'

vi.mock('@/lib/evidence/intel/look-up', { spy: true })

useDatabase()
beforeAll(() => installBuiltIns())

const SAMPLE = 'CVE-2026-40887'
const NAME = 'A flaw in the gateway'

describe('the host table', () => {
  it('takes one of two edits of the same version, and refuses the other', async () => {
    const { id } = await openTriage(SAMPLE)
    const tables = [[host('affected')], [host('fixed')]]
    const replies = await Promise.allSettled(tables.map((table) => setHosts(ANALYST, id, table, 0)))
    const winner = replies.findIndex(({ status }) => status === 'fulfilled')
    expect(replies[1 - winner].reason).toMatchObject({ kind: 'conflict', code: 'hosts-changed' })
    expect(await loadCase(id)).toMatchObject({ hosts: tables[winner], hostsVersion: 1 })
  })

  it('refuses an edit from before an answer added rows', async () => {
    const { id } = await openTriage(SAMPLE)
    await answer(id, 'ask_asset_check', { finding: 'yes', hosts: 'web-1' })
    await expect(setHosts(ANALYST, id, [], 0)).rejects.toMatchObject({ code: 'hosts-changed' })
    expect((await loadCase(id)).hosts).toMatchObject([{ host: 'web-1', status: 'affected' }])
  })

  it('saves nothing of an answer that is better than the rows', async () => {
    const { id } = await openTriage(SAMPLE)
    await answerAll(id, { ask_asset_check: { finding: 'yes', hosts: ['web-1', 'web-2'] } })
    const before = await loadCase(id)
    await expect(answer(id, 'ask_remediation', { finding: 'yes', hosts: ['web-1'] })).rejects.toThrow('web-2')
    expect(await loadCase(id)).toEqual(before)
    expect(openQuestions(await getRun(id))).toContain('ask_remediation')
  })

  it('undoes "not affected" when an affected host is added', async () => {
    const { id } = await openTriage(SAMPLE)
    await answerAll(id, { ask_asset_check: { finding: 'no' } })
    await setHosts(ANALYST, id, [host('affected')], 0)
    expect((await getRun(id)).verdict).toMatchObject({ status: 'affected', level: 'high' })
  })
})

describe('typed facts', () => {
  it('reach the guidance of a question that is already open', async () => {
    const { id } = await openTriage(NAME)
    await setFacts(ANALYST, id, { product: 'Acme Gate', versions: '8.1 to 8.4' })
    expect(JSON.stringify((await loadGuidance(await loadCase(id))).asset)).toContain('8.1 to 8.4')
  })

  it('bring in an alias’s intelligence, and drop it with the alias', async () => {
    const { id, vulnerabilityId } = await openTriage(NAME)
    await setFacts(ANALYST, id, { alias: SAMPLE.toLowerCase() })
    await refreshIntelligence(ANALYST, id)
    expect(await loadCase(id)).toMatchObject({
      id: vulnerabilityId,
      intelligence: { record: { id: SAMPLE } },
    })
    await setFacts(ANALYST, id, {})
    expect((await loadCase(id)).intelligence.record).toBeNull()
  })

  it('take no alias beside a CVE id', async () => {
    const { id } = await openTriage(SAMPLE)
    await expect(setFacts(ANALYST, id, { alias: 'CVE-2021-44228' })).rejects.toThrow('already has the CVE id')
  })

  it('keep an alias that was attached during a slower look-up, with its intelligence', async () => {
    const meanwhile = (id) =>
      vi.mocked(lookUp).mockImplementationOnce(async (asked) => {
        await setFacts(ANALYST, id, { alias: SAMPLE })
        return lookUp(asked)
      })
    const [first, second] = [await openTriage(NAME), await openTriage(NAME)]
    meanwhile(first.id)
    await refreshIntelligence(ANALYST, first.id)
    meanwhile(second.id)
    await expect(setFacts(ANALYST, second.id, { alias: 'CVE-2021-44228' })).rejects.toMatchObject({
      kind: 'conflict',
    })
    for (const { id } of [first, second]) {
      expect(await loadCase(id)).toMatchObject({ facts: { alias: SAMPLE }, intelligence: { id: SAMPLE } })
    }
  })
})

it('reads a deadline in the organisation’s time zone, and can clear it', async () => {
  const { id } = await openTriage(SAMPLE, { notice: { deadline: '2026-04-24 17:00' } })
  const deadline = async () => (await db().triage.findUnique({ where: { runId: id } })).deadline
  expect(await deadline()).toEqual(new Date('2026-04-24T09:00:00Z'))
  await setNotice(ANALYST, id, {})
  expect(await deadline()).toBeNull()
})

it('opens a triage once, however often the step is repeated', async () => {
  const { id, vulnerabilityId } = await openTriage(NAME)
  expect(await openCase(id, { id: null, name: NAME })).toBe(vulnerabilityId)
  expect(await findCase('a\0b')).toBeNull()
})

it('lists an editor’s question as unconfirmed before it is reached, and not once it is skipped', async () => {
  const file = structuredClone(VULN_TRIAGE_WORKFLOW.definition)
  file.nodes.push({ id: 'ask_backups', ...ASK })
  file.edges.push({ from: 'investigate', to: 'ask_backups' }, { from: 'ask_backups', to: 'collect_results' })
  const run = await drive(await startFile(person('editor'), file, { text: SAMPLE }))
  expect(run.verdict.unconfirmed).toContain('ask_backups')
  expect((await answerAll(run.id, { ask_asset_check: { finding: 'no' } })).verdict.unconfirmed).toEqual([])
})

it('is changed by no viewer, and by nobody once its run has ended', async () => {
  const { id } = await openTriage(SAMPLE)
  const changes = [
    (actor) => setNotice(actor, id, {}),
    (actor) => setFacts(actor, id, {}),
    (actor) => setHosts(actor, id, [], 0),
    (actor) => refreshIntelligence(actor, id),
  ]
  for (const change of changes)
    await expect(change(person('viewer'))).rejects.toMatchObject({ code: 'forbidden' })
  await cancelRun(ANALYST, id)
  for (const change of changes) await expect(change(ANALYST)).rejects.toMatchObject({ code: 'run-ended' })
})

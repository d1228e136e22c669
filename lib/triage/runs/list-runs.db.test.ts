import { beforeAll, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { db } from '@/lib/platform/db/client'
import { listOpenQuestions } from '@/lib/triage/inbox/list'
import { useDatabase } from '@/test/database'
import { ANALYST, ASK, drive, openTriage, startWorkflow } from '@/test/runs'
import { listOpenTriages, listRuns, PAGE_SIZE } from './list-runs'

useDatabase()

const runs = {}
const namesOf = (ids) => ids.map((id) => Object.keys(runs).find((name) => runs[name].id === id))
const found = async (filter) => namesOf((await listRuns(1, filter)).items.map(({ id }) => id))

beforeAll(async () => {
  await installBuiltIns()
  const set = (values) => ({ only: { type: 'set', values } })
  runs.done = await drive(
    await startWorkflow(set({ said: 'Blocked 50%' }), [], { path: 'C:\\logs "网关" 10.0.0.7' }),
  )
  runs.asking = await drive(await startWorkflow({ q: ASK }, [], { host: 'Web_01' }))
  runs.undated = await openTriage('CVE-2021-44228')
  runs.late = await openTriage('CVE-2026-40887', { notice: { deadline: '2026-07-01' } })
  runs.soon = await openTriage('A flaw in the gateway', { notice: { deadline: '2026-06-01' } })
  runs.cancelled = await openTriage('CVE-2026-33032')
  await cancelRun(ANALYST, runs.cancelled.id)
})

it.each([
  ['blocked', ['done']],
  ['网关 10.0.0.7 BLOCKED', ['done']],
  ['c:\\logs "网关"', ['done']],
  ['%', ['done']],
  ['b_0', ['asking']],
  ['w_b', []],
  ['blocked web_01', []],
  ['ｌｏｃａｌ-', ['soon']],
  ['vuln-triage zhang', ['cancelled', 'soon', 'late', 'undated']],
  ["' OR $1 --\0\ud800", []],
])('a search for %j finds %j', async (search, names) => {
  expect(await found({ search })).toEqual(names)
})

it('filters, alone and with a search', async () => {
  expect(await found({ status: 'waiting' })).toEqual(['soon', 'late', 'undated', 'asking'])
  expect(await found({ status: 'waiting', workflowId: 'vuln-triage', search: 'CVE-2026' })).toEqual(['late'])
  expect(await found({ search: runs.asking.id })).toEqual(['asking'])
  expect(await found({ triggerId: 'no\0ne' })).toEqual([])
})

it('lists what is open by deadline, also a finished triage with an open question', async () => {
  const questions = await listOpenQuestions(ANALYST)
  expect(namesOf(questions.items.map(({ runId }) => runId))).toEqual(['soon', 'late', 'asking', 'undated'])
  expect(questions.total).toBe(4)
  await db().run.update({ where: { id: runs.late.id }, data: { status: 'succeeded' } })
  const { items, total } = await listOpenTriages()
  expect([namesOf(items.map(({ id }) => id)), total]).toEqual([['soon', 'late', 'undated'], 3])
  expect(items[1]).toMatchObject({
    vulnerabilityId: 'CVE-2026-40887',
    title: { en: 'Vendure SQL injection' },
    verdict: runs.late.verdict,
    deadline: expect.any(Date),
    openQuestions: 1,
    test: false,
  })
})

it.each([{}, { search: 'batch' }])(
  'pages through runs of one instant without a repeat: %j',
  async (filter) => {
    const { workflowId, revision } = runs.done
    const row = { workflowId, revision, inputJson: '{}', startedByName: 'batch', createdAt: new Date() }
    const triggerId = JSON.stringify(filter)
    await db().run.createMany({ data: Array(PAGE_SIZE + 5).fill({ ...row, triggerId }) })
    const pages = await Promise.all([1, 2, 3].map((page) => listRuns(page, { ...filter, triggerId })))
    expect(pages.map(({ total }) => total)).toEqual(Array(3).fill(PAGE_SIZE + 5))
    expect(new Set(pages.flatMap(({ items }) => items.map(({ id }) => id))).size).toBe(PAGE_SIZE + 5)
  },
)

import { describe, expect, it } from 'vitest'
import { installBuiltIns } from '@/lib/engine/library/built-ins'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { removeOldRuns, setRetention } from '@/lib/triage/runs/retention'
import { ok, openTriage, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { ASK, person } from '@/test/runs'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()

async function publish(nodes, edges = [], rest = {}) {
  const { id } = await ok('POST /workflows', { json: workflow(nodes, edges, rest) })
  await ok(`POST /workflows/${id}/publish`)
  return id
}

const run = (workflowId, input = {}) => ok('POST /runs?wait=60', { json: { workflowId, input } })
const listed = async (query) =>
  (await ok(`GET /runs?${new URLSearchParams(query)}`)).items.map(({ id }) => id)

it('finds runs by workflow, status and any word', async () => {
  const workflowId = await publish({ a: { values: { n: '{{ host }}' } } }, [], { name: 'Patch check' })
  const [good, odd, bad] = [
    await run(workflowId, { host: '财务-DB' }),
    await run(workflowId, { host: 'C:\\100%' }),
    await run(workflowId),
  ]
  expect(await listed({ workflowId })).toEqual([bad.id, odd.id, good.id])
  expect(await listed({ workflowId, status: 'failed' })).toEqual([bad.id])
  expect(await listed({ search: 'patch 财务-db' })).toEqual([good.id])
  expect(await listed({ search: 'c:\\100%' })).toEqual([odd.id])
  expect(await listed({ search: '%' })).toEqual([odd.id])
  expect(await listed({ search: bad.error.code })).toEqual([bad.id])
  expect(await listed({ search: good.id })).toEqual([good.id])
  await refused(send('GET /runs?status=done'), 422, 'invalid-input')
})

it('finds a run by its output, and names it as the list of workflows does', async () => {
  const nodes = { a: { values: { outcome: 'escalated' } } }
  await run(await publish(nodes, [], { id: 'dedupe_alerts', nameCn: '告警去重' }))
  expect(await ok('GET /runs?search=escalated')).toMatchObject({
    items: [{ title: { en: 'dedupe_alerts', zh: '告警去重' } }],
  })
})

it('retries a failed run, and no other', async () => {
  const { id: child } = await ok('POST /workflows', { json: workflow({ a: { values: { n: 1 } } }) })
  const { id, status } = await run(await publish({ call: { type: 'subworkflow', workflow_id: child } }))
  expect(status).toBe('failed')
  await ok(`POST /workflows/${child}/publish`)
  expect(await ok(`POST /runs/${id}/retry?wait=60`)).toMatchObject({ id, output: { output: { n: 1 } } })
  await refused(send(`POST /runs/${id}/retry`), 409, 'not-failed')
})

it('exports a trace with each step’s input, output and prints, named by time, topic and revision', async () => {
  const code = 'console.log("seen", inputs.n); outputs.twice = inputs.n * 2'
  const { id } = await run(
    await publish({ a: { values: { n: 21 } }, b: { type: 'javascript', code } }, ['a>b'], {
      name: '告警 a/b',
    }),
  )
  await db().run.update({ where: { id }, data: { createdAt: new Date('2026-04-22T16:05:09Z') } })
  const reply = await send(`GET /runs/${id}/trace`, { as: 'viewer' })
  const name = decodeURIComponent(reply.headers.get('content-disposition').split("''")[1])
  expect(name).toBe('20260423-000509-告警-a-b-r01-trace.json')
  expect(await reply.json()).toMatchObject({
    run: { id, status: 'succeeded' },
    workflow: { start: 'a' },
    events: [{ action: 'run.started' }, { action: 'run.succeeded' }],
    steps: [
      { nodeId: 'a', input: {}, output: { n: 21 } },
      { nodeId: 'b', input: { n: 21 }, output: { twice: 42 }, log: 'seen 21\n' },
    ],
  })
})

describe('retention', () => {
  it('removes finished runs past their age, with their children, and triages only if told', async () => {
    const plain = await publish({ a: {} })
    await installBuiltIns()
    const triage = await openTriage()
    await ok(`POST /runs/${triage.id}/close-questions?wait=60`)
    const runs = {
      old: await run(await publish({ call: { type: 'subworkflow', workflow_id: plain } })),
      recent: await run(plain),
      waiting: await run(await publish({ ask: ASK })),
      triage,
    }
    const longAgo = new Date(Date.now() - 31 * 86_400_000)
    await db().run.updateMany({ data: { createdAt: longAgo } })
    await db().run.updateMany({
      where: { id: { in: [runs.old.id, triage.id] } },
      data: { finishedAt: longAgo },
    })
    const left = async () => {
      await removeOldRuns()
      const ids = (await db().run.findMany()).map(({ id }) => id)
      return Object.keys(runs).filter((name) => ids.includes(runs[name].id))
    }
    expect(await left()).toEqual(['old', 'recent', 'waiting', 'triage'])
    await setRetention(COMMAND_LINE, { days: 30, triages: false })
    expect(await left()).toEqual(['recent', 'waiting', 'triage'])
    expect(await db().run.count({ where: { parentId: runs.old.id } })).toBe(0)
    await setRetention(COMMAND_LINE, { days: 30, triages: true })
    expect(await left()).toEqual(['recent', 'waiting'])
  })

  it('is the admin’s to set, to at least a day', async () => {
    await expect(setRetention(person('editor'), { days: 5, triages: false })).rejects.toMatchObject({
      kind: 'forbidden',
    })
    await expect(setRetention(COMMAND_LINE, { days: 0, triages: false })).rejects.toThrow(/days.*1 to 36,500/)
  })
})

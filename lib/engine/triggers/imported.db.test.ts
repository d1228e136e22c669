import { expect, test } from 'vitest'
import { triggerNotes } from '@/lib/engine/library/trigger-notes'
import { ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { deliver, inputsOf, tablesHolding } from '@/test/triggers'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()

const KEY = 'inline-key-from-flocks'
const HOOK = {
  id: 'siem',
  type: 'webhook',
  auth: { type: 'api_key', apiKey: KEY },
  mapping: { ip: '$.body.src' },
  testSamples: [{ name: 'one', headers: { 'x-api-key': KEY } }],
}
const FILE = workflow({ a: {} }, [], {
  triggers: [
    HOOK,
    { id: 'daily', type: 'schedule', enabled: true, source: { cronExpression: '0 9 * * *' } },
    { id: 'broken', type: 'schedule', source: { cron: 'at nine' } },
    { id: 'logs', type: 'syslog' },
    { type: 'manual' },
    'nonsense',
  ],
  metadata: { triggers: [HOOK, { id: 'older', type: 'webhook' }] },
})

const triggersOf = async (id) => {
  const { triggers } = await ok(`GET /workflows/${id}/triggers`)
  return Object.fromEntries(triggers.map((trigger) => [trigger.name, trigger]))
}
const enable = ({ id }) => send(`PATCH /triggers/${id}`, { json: { enabled: true } })

async function imported() {
  const { id } = await ok('POST /workflows', { json: FILE })
  await ok(`POST /workflows/${id}/publish`)
  return { id, triggers: await triggersOf(id) }
}

test('imported triggers start disabled, and those that cannot work say why', async () => {
  const { triggers } = await imported()
  expect(Object.keys(triggers)).toEqual(['siem', 'daily', 'broken', 'logs', 'older'])
  for (const trigger of Object.values(triggers))
    expect(trigger).toMatchObject({ enabled: false, nextTimes: [] })
  expect(triggers.logs.problem.en).toContain('“syslog” are not supported')
  await refused(enable(triggers.logs), 422, 'unsupported-trigger')
  await refused(enable(triggers.broken), 422, 'invalid-trigger')
  const json = { enabled: true, settings: { cron: '0 9 * * *' } }
  const daily = await (await enable(triggers.daily)).json()
  expect(daily.settings.timeZone).toBe('Asia/Shanghai')
  expect(await ok(`PATCH /triggers/${triggers.broken.id}`, { json })).toMatchObject({
    problem: null,
    nextTimes: daily.nextTimes,
  })
})

test('a webhook with no key is never open: it gets one when it is enabled', async () => {
  const { older } = (await imported()).triggers
  await refused(deliver(older), 409, 'trigger-disabled')
  const hook = await (await enable(older)).json()
  await refused(deliver(older), 401, 'unauthenticated')
  expect((await deliver(hook)).status).toBe(200)
})

test('a key from the file goes on working, and is in no revision, export or copy', async () => {
  const { id, triggers } = await imported()
  await refused(deliver({ ...triggers.siem, key: KEY }), 409, 'trigger-disabled')
  await enable(triggers.siem)
  await deliver(triggers.siem, { src: '192.0.2.7' }, { query: `?api_key=${KEY}` })
  expect(await inputsOf(triggers.siem)).toMatchObject([{ ip: '192.0.2.7' }])

  const ops = [{ op: 'update_workflow', set: { triggers: [HOOK] } }]
  await refused(send(`POST /workflows/${id}/edits`, { json: { baseRevision: 1, ops } }), 422, 'inline-key')
  const copy = await ok(`POST /workflows/${id}/duplicate`, { json: {} })
  expect((await triggersOf(copy.id)).siem).toMatchObject({ enabled: false, hasKey: false })
  const exported = await (await send(`GET /workflows/${id}/export`)).text()
  expect(JSON.parse(exported).triggers).toHaveLength(FILE.triggers.length)
  expect(exported).not.toContain(KEY)
  expect(await tablesHolding(KEY)).toEqual([])
})

test('the notes say how each trigger differs, and never show a key', () => {
  const notes = triggerNotes(FILE)
  const about = (name) => notes.filter(({ message }) => message.en.includes(name)).map(({ code }) => code)
  expect(['“siem”', '“daily”', '“broken”', '“logs”', 'Trigger 6', '“older”'].map(about)).toEqual([
    ['trigger-disabled', 'trigger-address', 'trigger-mapping'],
    ['trigger-disabled', 'trigger-time-zone'],
    ['trigger-invalid', 'trigger-time-zone'],
    ['trigger-unsupported'],
    ['trigger-unreadable'],
    ['trigger-disabled', 'trigger-address', 'trigger-needs-key', 'trigger-body-is-input'],
  ])
  expect(JSON.stringify(notes)).not.toContain(KEY)
})

import { expect, test } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { ask, deliveries, LI, setUpInbox, timePasses, work } from '@/test/inbox'
import { mockService } from '@/test/mock-service'
import { saveChannel } from './channels'
import { queueDeliveries } from './sender'

useDatabase()
setUpInbox()

const REPLIES = {
  dingtalk: [{ errcode: 0 }, 200, { errcode: 660026, errmsg: 'sending too many messages per minute' }],
  wecom: [{ errcode: 0 }, 200, { errcode: 45009, errmsg: 'api freq out of limit' }],
  feishu: [{ code: 0 }, 400, { code: 9499, msg: 'too many request', data: {} }],
}

/** A robot that takes `room` messages and then refuses as its service does, with `waiting` queued for it. */
async function robot(kind, room, waiting) {
  const [taken, status, refusal] = REPLIES[kind]
  const state = { room: 1, refused: 0 }
  const { url } = await mockService((reply) => {
    if (state.room-- > 0) return reply.end(JSON.stringify(taken))
    state.refused++
    reply.writeHead(status).end(JSON.stringify(refusal))
  })
  await saveChannel(COMMAND_LINE, null, { kind, name: 'Ops', language: 'zh', url })
  await ask({ assignee: LI })
  await work()
  const [{ id, at, ...first }] = await deliveries()
  await db().delivery.deleteMany()
  await queueDeliveries(db(), Array(waiting).fill({ ...first, state: 'pending', tries: 0, at }))
  return Object.assign(state, { room })
}
const count = (state) => db().delivery.count({ where: { state } })

test.each(['dingtalk', 'wecom'])(
  '%s is never sent over 20 a minute, by three workers together',
  async (kind) => {
    const service = await robot(kind, 20, 25)
    await work()
    expect([service.refused, (await count('pending')) >= 5]).toEqual([0, true])
    while ((await count('pending')) > 0) {
      await timePasses()
      service.room = 20
      await work()
    }
    expect([service.refused, await count('delivered')]).toEqual([0, 25])
  },
)

test('when another sender has used up DingTalk’s limit, all wait out its ten minutes and then arrive', async () => {
  const service = await robot('dingtalk', 0, 8)
  const blockEnds = Date.now() + 600_000
  await work()
  expect(service.refused).toBeLessThanOrEqual(3)
  for (const { state, at, errorJson } of await deliveries()) {
    expect([state, at.getTime() >= blockEnds, errorJson]).toEqual([
      'pending',
      true,
      expect.stringContaining('660026'),
    ])
  }
  service.room = 20
  await timePasses()
  await work()
  expect(await count('delivered')).toBe(8)
})

test('Feishu’s HTTP 400 for too many requests is tried again', async () => {
  const service = await robot('feishu', 0, 1)
  await work()
  service.room = 1
  await timePasses()
  await work()
  expect(await deliveries()).toMatchObject([{ state: 'delivered', tries: 2 }])
})

import { createHash, createHmac } from 'node:crypto'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { readMigrations } from '@/lib/platform/db/migrations/files'
import { removeOldRuns, setRetention } from '@/lib/triage/runs/retention'
import { ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { deliver, inputsOf, newTrigger } from '@/test/triggers'
import { verifierOf } from './credentials'

useDatabase()
setUpApi()

const replyOf = async (reply) => (await reply).json()
const REUSED = [422, 'idempotency-key-reused'] as const

function standardHeaders({ key }, body, id = 'msg_1', age = 0) {
  const time = Math.floor(Date.now() / 1000) - age
  const secret = Buffer.from(key.slice('whsec_'.length), 'base64')
  const signature = createHmac('sha256', secret).update(`${id}.${time}.${body}`).digest('base64')
  return { 'webhook-id': id, 'webhook-timestamp': `${time}`, 'webhook-signature': `v1,${signature}` }
}

const bodyHeaders = ({ key }, body) => ({
  'x-flocks-signature': createHmac('sha256', key).update(body).digest('hex'),
})
const post = ({ id }, body, headers, query = '') => deliver({ id }, body, { headers, query })

describe('an Idempotency-Key', () => {
  const headers = { 'idempotency-key': 'alert-1' }

  test('is refused with another body or query, and the trigger shows it', async () => {
    const hook = await newTrigger('webhook')
    const first = await replyOf(deliver(hook, { host: 'a' }, { headers }))
    const again = await replyOf(deliver(hook, { host: 'a' }, { headers, query: '?wait=60' }))
    expect(again).toMatchObject({ id: first.id, repeated: true })
    await refused(deliver(hook, { host: 'b' }, { headers }), ...REUSED)
    await refused(deliver(hook, { host: 'a' }, { headers, query: '?host=b' }), ...REUSED)
    expect(await inputsOf(hook)).toHaveLength(1)
    expect((await ok(`GET /triggers/${hook.id}`)).lastError.code).toBe(REUSED[1])
  })

  test.each([
    { input: { site: 'east' } },
    { mapping: { host: 'body.host', id: 'body.id', attempt: 'headers.x-attempt?' } },
  ])('that release 0.1.0 stored is still known, and refused with another body: %j', async (settings) => {
    await db().run.updateMany({ data: { startKey: null } })
    const hook = await newTrigger('webhook', settings)
    const { id } = await replyOf(deliver(hook, { host: 'a', id: 1 }))
    const { inputJson } = await db().run.findUniqueOrThrow({ where: { id } })
    await db().run.update({
      where: { id },
      data: { inputJson: JSON.stringify({ ...JSON.parse(inputJson), id: 2 ** 53 }) },
    })
    const startKey = `hook:${hook.id}:${createHash('sha256').update('alert-1').digest('hex')}`
    await db().run.update({ where: { id }, data: { startKey } })
    const { sql } = readMigrations().find(({ name }) => name.endsWith('receipts_and_fixed_input'))
    await db().$executeRawUnsafe(sql.slice(sql.indexOf('INSERT')))
    const retry = { headers: { ...headers, 'x-attempt': '2' } }
    const again = await replyOf(deliver(hook, '{"id":9007199254740993,"host":"a"}', retry))
    expect(again).toMatchObject({ id, repeated: true })
    await refused(deliver(hook, '{"id":9007199254740993,"host":"b"}', retry), ...REUSED)
    await refused(deliver(hook, { host: 'a' }, retry), ...REUSED)
  })
})

describe('Standard Webhooks', () => {
  const body = '{"title":  "告警"}'

  test('the example of its reference libraries verifies', () => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(1614265330_000)
    onTestFinished(() => clock.mockRestore())
    const headers = {
      'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
      'webhook-timestamp': '1614265330',
      'webhook-signature': 'v1a,other v1,old v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
    }
    const request = new Request('http://paicha.test', { headers })
    const verify = verifierOf({ auth: 'standard' }, 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw', request)
    expect(verify(Buffer.from('{"test": 2432232314}')).name).toBe(headers['webhook-id'])
  })

  test('the id, the time and the body are all signed, and the time must be near', async () => {
    const hook = await newTrigger('webhook', { auth: 'standard' })
    const good = standardHeaders(hook, body)
    for (const headers of [
      { ...good, 'webhook-id': 'msg_2' },
      { ...good, 'webhook-timestamp': `${good['webhook-timestamp'] - 1}` },
      { ...good, 'webhook-timestamp': 'now' },
      standardHeaders(hook, '{}'),
      standardHeaders(hook, body, 'msg_1', 400),
      standardHeaders(hook, body, 'msg_1', -400),
      bodyHeaders(hook, body),
      { 'x-api-key': hook.key },
    ])
      await refused(post(hook, body, headers), 401, 'unauthenticated')
    expect(await inputsOf(hook)).toEqual([])
  })

  test('an id starts one run, however it is sent again', async () => {
    const hook = await newTrigger('webhook', { auth: 'standard', mapping: { all: '$' } })
    const sent = [0, 0, 10].map((age, index) => ({
      ...standardHeaders(hook, body, 'msg_1', age),
      'idempotency-key': `try-${index}`,
    }))
    const replies = await Promise.all(sent.map((headers) => replyOf(post(hook, body, headers))))
    expect(replies.filter(({ repeated }) => repeated)).toHaveLength(2)
    await refused(post(hook, '{}', standardHeaders(hook, '{}')), ...REUSED)
    await post(hook, body, standardHeaders(hook, body, 'msg_2'))
    const inputs = await inputsOf(hook)
    expect(inputs).toHaveLength(2)
    expect(JSON.stringify(inputs)).not.toContain('webhook-signature')
  })

  test('a retry that was signed afresh cannot be replayed without its Idempotency-Key', async () => {
    const hook = await newTrigger('webhook', { auth: 'standard' })
    const [first, retry] = ['a', 'b'].map((id) => standardHeaders(hook, body, id))
    for (const headers of [first, retry]) await post(hook, body, { ...headers, 'idempotency-key': 'k' })
    expect(await replyOf(post(hook, body, retry))).toMatchObject({ repeated: true })
  })

  test('a webhook that changes to it gets a key of its form, and takes no other', async () => {
    const { id } = await newTrigger('webhook')
    const json = { settings: { auth: 'standard' } }
    const hook = await ok(`PATCH /triggers/${id}`, { json })
    expect(await ok(`PATCH /triggers/${id}`, { json })).not.toHaveProperty('key')
    await refused(send(`POST /triggers/${id}/key`, { json: { key: 'x'.repeat(40) } }), 422, 'invalid-input')
    expect((await post(hook, body, standardHeaders(hook, body))).status).toBe(200)
  })
})

test('a signed body starts one run for ever, and its sender can move to the standard', async () => {
  const hook = await newTrigger('webhook', { auth: 'hmac' })
  const signed = bodyHeaders(hook, '{"n":1}')
  const { id } = await replyOf(post(hook, '{"n":1}', { ...signed, 'idempotency-key': 'a' }, '?wait=60'))
  const respelled = { 'x-flocks-signature': `sha256=${signed['x-flocks-signature'].toUpperCase()}` }
  expect(await replyOf(post(hook, '{"n":1}', { ...respelled, 'idempotency-key': 'b' }))).toMatchObject({
    id,
    repeated: true,
  })
  await refused(post(hook, '{"n":1}', signed, '?other=1'), ...REUSED)

  await db().run.update({ where: { id }, data: { finishedAt: new Date(0) } })
  await setRetention(COMMAND_LINE, { days: 1, triages: false })
  await removeOldRuns()
  expect(await replyOf(post(hook, '{"n":1}', signed))).toMatchObject({ id: null, status: 'removed' })
  await post(hook, '{"n":2}', { ...standardHeaders(hook, '{"n":2}'), 'idempotency-key': 'a' })
  expect(await inputsOf(hook)).toMatchObject([{ n: 2 }])
})

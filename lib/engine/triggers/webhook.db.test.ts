import { createHmac } from 'node:crypto'
import { expect, test } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { exportTrace } from '@/lib/report/runs/trace'
import { ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { ASK } from '@/test/runs'
import { deliver, inputsOf, newTrigger, tablesHolding } from '@/test/triggers'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()

const replyOf = async (reply) => (await reply).json()

test('the body is the input, and the sender can wait for the output', async () => {
  const definition = workflow({ a: { values: { text: '{{ who }} {{ site }} {{ _trigger }}' } } })
  const hook = await newTrigger('webhook', { input: { site: 'fixed' } }, definition)
  const reply = await replyOf(
    deliver(hook, { who: '王', site: 'sent', _trigger: 'sent' }, { query: '?wait=60' }),
  )
  expect(reply).toMatchObject({ status: 'succeeded', repeated: false, output: { text: '王 fixed webhook' } })
  expect(await ok(`GET /triggers/${hook.id}`)).toMatchObject({
    lastRun: { id: reply.id, status: 'succeeded' },
  })
})

test('only its own key opens a webhook, and a refusal leaves no trace', async () => {
  const [hook, other] = [await newTrigger('webhook'), await newTrigger('webhook')]
  for (const key of [null, 'wrong', other.key])
    await refused(deliver({ ...hook, key }), 401, 'unauthenticated')
  await refused(send(`POST /hooks/${hook.id}`, { as: 'admin', json: {} }), 401, 'unauthenticated')
  await refused(deliver({ id: hook.id }, {}, { query: `?api_key=${hook.key}` }), 401, 'unauthenticated')
  await refused(
    send('GET /workflows', { as: null, headers: { authorization: `Bearer ${hook.key}` } }),
    401,
    'unauthenticated',
  )
  const schedule = await newTrigger('schedule', { intervalSeconds: 3600 })
  for (const id of ['none', '%00', schedule.id])
    await refused(deliver({ ...hook, id }), 404, 'trigger-not-found')
  expect(await ok(`GET /triggers/${hook.id}`)).toMatchObject({ lastRun: null, lastError: null })
})

test('a replaced key, a disabled webhook and a deleted one start nothing', async () => {
  const old = await newTrigger('webhook')
  await refused(send(`POST /triggers/${old.id}/key`, { json: { key: 'short' } }), 422, 'invalid-input')
  const hook = await ok(`POST /triggers/${old.id}/key`)
  await refused(deliver(old), 401, 'unauthenticated')
  expect((await deliver(hook)).status).toBe(200)
  await ok(`PATCH /triggers/${hook.id}`, { json: { enabled: false } })
  await refused(deliver(hook), 409, 'trigger-disabled')
  await ok(`DELETE /triggers/${hook.id}`)
  await refused(deliver(hook), 404, 'trigger-not-found')
  expect(await inputsOf(hook)).toHaveLength(1)
})

test('an analyst cannot change triggers', async () => {
  const { id, workflowId } = await newTrigger('webhook')
  for (const line of [
    `POST /workflows/${workflowId}/triggers`,
    `PATCH /triggers/${id}`,
    `POST /triggers/${id}/key`,
    `DELETE /triggers/${id}`,
  ]) {
    await refused(send(line, { as: 'analyst', json: {} }), 403, 'forbidden')
  }
})

test('a signature covers the exact bytes of the body', async () => {
  const { id, key } = await newTrigger('webhook', { auth: 'hmac' })
  const body = '{"title":  "告警"}'
  const signature = createHmac('sha256', key).update(body).digest('hex')
  const signed = (text, value) => deliver({ id }, text, { headers: { 'x-flocks-signature': value } })
  for (const value of [signature, `sha256=${signature.toUpperCase()}`])
    expect((await signed(body, value)).status).toBe(200)
  await refused(signed('{"title": "告警"}', signature), 401, 'unauthenticated')
  await refused(signed(body, key), 401, 'unauthenticated')
  await refused(deliver({ id, key }, body), 401, 'unauthenticated')
  expect(await inputsOf({ id })).toMatchObject([{ title: '告警' }])
})

test('thirty parallel requests with one idempotency key give one run', async () => {
  const [hook, other] = [
    await newTrigger('webhook', { noOverlap: true }, workflow({ ask: ASK })),
    await newTrigger('webhook'),
  ]
  const keyed = (to, key) => deliver(to, {}, { headers: { 'idempotency-key': key } })
  const replies = await Promise.all(Array.from({ length: 30 }, () => replyOf(keyed(hook, 'alert-1'))))
  expect(replies.filter(({ repeated }) => repeated)).toHaveLength(29)
  expect(new Set(replies.map(({ id }) => id)).size).toBe(1)
  expect(await inputsOf(hook)).toHaveLength(1)
  await refused(keyed(hook, 'alert-2'), 409, 'overlap')
  expect(await replyOf(keyed(other, 'alert-1'))).toMatchObject({ repeated: false })
})

test('a mapping picks from the request, and a filter passes requests over', async () => {
  const mapping = {
    ip: '$.body.hosts[0].ip',
    from: 'headers.X-Sensor',
    tags: 'query.tag',
    absent: 'body.no?',
  }
  const hook = await newTrigger('webhook', { mapping, filter: 'body.level in ["high", "critical"]' })
  const options = { headers: { 'x-sensor': 'tdp' }, query: '?tag=a&tag=b' }
  await deliver(hook, { level: 'high', hosts: [{ ip: '192.0.2.1' }] }, options)
  expect(await replyOf(deliver(hook, { level: 'low' }))).toMatchObject({ id: null, status: 'filtered' })
  const { error } = await refused(deliver(hook, {}), 422, 'filter-failed')
  expect(error.message).toContain('level')
  expect(await inputsOf(hook)).toMatchObject([
    { ip: '192.0.2.1', from: 'tdp', tags: ['a', 'b'], absent: null },
  ])
})

test('a request that lacks a mapped path starts nothing, unless the path is optional', async () => {
  const mapping = { hits: 'body.hits[0]', sensor: 'headers.X-Sensor?', all: 'body?' }
  const hook = await newTrigger('webhook', { mapping })
  const { error } = await refused(deliver(hook, { hit: [1] }), 422, 'missing-value')
  expect(error.message).toContain('“hits” from “body.hits[0]”')
  expect(await ok(`GET /triggers/${hook.id}`)).toMatchObject({
    lastRun: null,
    lastError: { code: 'missing-value' },
  })
  await deliver(hook, { hits: [null] })
  expect(await inputsOf(hook)).toMatchObject([{ hits: null, sensor: null, all: { hits: [null] } }])
})

test('forms, text and lists can be taken', async () => {
  const hook = await newTrigger('webhook', { mapping: { got: 'body' } })
  await deliver(hook, 'a=1&b=%E4%B8%AD', { headers: { 'content-type': 'application/x-www-form-urlencoded' } })
  for (const body of ['[WARN] a\0b', [1]])
    await deliver(hook, body, {
      headers: typeof body === 'string' ? {} : { 'content-type': 'application/json' },
    })
  expect((await inputsOf(hook)).map(({ got }) => got)).toEqual([{ a: '1', b: '中' }, '[WARN] a\0b', [1]])
})

test.each([
  ['cut off', '{"title": "a', {}, 400, 'invalid-json', /line 1/],
  [
    'nested without end',
    `${'{"a":'.repeat(50_000)}1${'}'.repeat(50_000)}`,
    {},
    413,
    'too-deep',
    /200 levels/,
  ],
  ['a list', '[{"title": "a"}]', {}, 422, 'invalid-input', /must be a JSON object/],
  ['empty', '', {}, 422, 'invalid-input', /“title” is required/],
  ['of the wrong type', '{"title": 1}', {}, 422, 'invalid-input', /“title” must be a string/],
  ['compressed', 'x', { 'content-encoding': 'gzip' }, 400, 'unsupported-encoding', /uncompressed/],
  ['too large', 'x'.repeat(LIMITS.stepOutputBytes + 1), {}, 413, 'too-large', /8 MB/],
])(
  'a body that is %s is refused, and the trigger shows why',
  async (_name, body, headers, status, code, cause) => {
    const definition = workflow({ a: {} }, [], { inputs: [{ key: 'title', type: 'text', required: true }] })
    const hook = await newTrigger('webhook', {}, definition)
    const { error } = await refused(deliver(hook, body, { headers }), status, code)
    expect(error.message).toMatch(cause)
    expect(await ok(`GET /triggers/${hook.id}`)).toMatchObject({ lastRun: null, lastError: { code } })
  },
)

test('a key is in one reply only, even when the sender repeats it all over the request', async () => {
  const made = await newTrigger('webhook', { queryParam: 'token', mapping: { all: '$' } })
  const key = 'a-key/of+my=own-9f3c1d'
  const hook = await ok(`POST /triggers/${made.id}/key`, { json: { key } })
  const query = `?wait=60&token=${encodeURIComponent(key)}&${encodeURIComponent(key)}`
  const headers = { 'x-original-uri': query, cookie: 'session=9f3c1d' }
  const { id } = await replyOf(
    deliver(hook, { note: `sent with ${key}`, marker: 'kept-7b1e' }, { query, headers }),
  )
  await deliver(hook, `{"${key}": `)
  const shown = [
    [...(await exportTrace(id)).pieces].join(''),
    await (await send(`GET /workflows/${hook.workflowId}/triggers`)).text(),
    await (await send(`GET /workflows/${hook.workflowId}/export`)).text(),
  ].join()
  expect(shown).toContain('sent with [key removed]')
  expect(shown).not.toContain('9f3c1d')
  expect(await tablesHolding('kept-7b1e')).toContain('public."Run"')
  for (const secret of ['9f3c1d', made.key]) expect(await tablesHolding(secret)).toEqual([])
})

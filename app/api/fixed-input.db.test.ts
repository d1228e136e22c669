import { beforeAll, expect, test } from 'vitest'
import { createWorkflow, publishWorkflow } from '@/lib/engine/library/workflows'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { ok, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { deliver, newTrigger } from '@/test/triggers'
import { workflow } from '@/test/workflows'
import { OPERATIONS } from './_operations'

useDatabase()
setUpApi()

const FIXED = { token: 'canary-9f3c1d', pin: 73_519_004, byHost: { 'canary-host': true } }
const ANY_OF_IT = /canary|yranac|73519004/i
const [viewer, analyst] = [{ as: 'viewer' }, { as: 'analyst' }] as const
const fire = async (hook) =>
  (await (await deliver(hook, { title: 'Webshell' }, { query: '?wait=60' })).json()).id

const CODE = `
  console.log(inputs.token)
  Object.assign(outputs, inputs.byHost)
  outputs.turned = [...inputs.token].reverse().join('')
  outputs.copy = inputs.pin
  outputs.outcome = inputs.label`
const ASK = {
  type: 'ask',
  prompt: 'Is {{ token | upper }} in use?',
  fields: [{ key: 'which', type: 'choice', hint: '{{ pin }}', options: '{{ [token] }}' }],
}

let [hook, ids, failedId, waitingId] = []

beforeAll(async () => {
  const child = await createWorkflow(COMMAND_LINE, workflow({ ask: ASK }))
  await publishWorkflow(COMMAND_LINE, child.id)
  const first = { label: { values: { label: 'escalated' } }, code: { type: 'javascript', code: CODE } }
  const triggers = [{ type: 'webhook', inputs: FIXED }]
  const nodes = { ...first, sub: { type: 'subworkflow', workflow_id: child.id } }
  hook = await newTrigger(
    'webhook',
    { input: FIXED },
    workflow(nodes, ['label>code', 'code>sub'], { triggers }),
  )
  await ok(`POST /workflows/${hook.workflowId}/edits`, {
    json: { baseRevision: 1, ops: [{ op: 'update_workflow', set: { metadata: { triggers } } }] },
  })
  const failing = workflow({
    code: { type: 'javascript', code: 'throw new Error(inputs.token.slice(0, 6))' },
  })
  failedId = await fire(await newTrigger('webhook', { input: FIXED }, failing))
  waitingId = await fire(hook)
  const [question] = (await ok(`GET /runs/${waitingId}`)).questions
  ids = {
    runs: [failedId, waitingId, question.runId],
    workflows: [hook.workflowId],
    triggers: [hook.id],
    questions: [question.id],
  }
})

/** Every address that reads these runs, their workflow or their trigger, and every list. */
async function addresses() {
  const found = []
  for (const { method, path } of OPERATIONS) {
    const route = path.replace('/api/v1', '')
    const kind = route.split('/')[1]
    if (method !== 'GET' || kind === 'openapi.json') continue
    if (!route.includes('{')) found.push(kind === 'inbox' ? '/inbox?scope=all' : route)
    for (const id of route.includes('{id}') ? (ids[kind] ?? []) : []) {
      const address = route.replace('{id}', id).replace('{revision}', '2')
      if (route.endsWith('/steps'))
        found.push(...['code', 'sub', 'ask'].map((node) => `${address}?nodeId=${node}`))
      else if (route.endsWith('/changes')) found.push(`${address}?after=0`, `${address}?after=1`)
      else found.push(address)
    }
  }
  return found
}

test('no route gives a viewer the fixed input, or anything made of it', async () => {
  const holding = []
  for (const address of await addresses()) {
    if (!ANY_OF_IT.test(await (await send(`GET ${address}`, { as: 'admin' })).text())) continue
    holding.push(address)
    const reply = await send(`GET ${address}`, viewer)
    expect(await reply.text(), address).not.toMatch(ANY_OF_IT)
    expect(reply.status, address).toBe(address.startsWith('/audit') ? 403 : 200)
  }
  expect(holding.length).toBeGreaterThanOrEqual(20)
}, 120_000)

test('nor does a tool or a search', async () => {
  const read = async (as, runId) => {
    const json = {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'run.read', arguments: { runId } },
    }
    return (
      await send('POST /mcp', {
        as,
        json,
        headers: { accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
      })
    ).text()
  }
  for (const runId of [failedId, waitingId]) {
    expect(await read('analyst', runId)).toMatch(ANY_OF_IT)
    expect(await read('viewer', runId)).not.toMatch(ANY_OF_IT)
  }
  expect((await ok('GET /runs?search=canary-9', analyst)).total).toBe(2)
  expect((await ok('GET /runs?search=canary-9', viewer)).total).toBe(0)
})

test('a viewer still sees what was sent and what the workflow spells out, and an analyst the whole run', async () => {
  const step = `GET /runs/${waitingId}/steps?nodeId=code`
  expect(await ok(step, viewer)).toMatchObject({
    input: { title: 'Webshell', token: '[hidden]' },
    output: { outcome: 'escalated', copy: '[hidden]' },
  })
  expect((await ok(step, analyst)).input).toMatchObject(FIXED)
  expect((await ok(`GET /triggers/${hook.id}`, analyst)).settings.input.token).toBe('[hidden]')
  expect((await ok(`GET /triggers/${hook.id}`)).settings.input).toEqual(FIXED)
  const plain = await fire(
    await newTrigger('webhook', {}, workflow({ a: { values: { t: '{{ title | upper }}' } } })),
  )
  expect((await ok(`GET /runs/${plain}`, viewer)).output).toEqual({ t: 'WEBSHELL' })
  expect((await ok('GET /runs?search=Webshell', viewer)).items).toMatchObject([{ id: plain }])
})

test('it stays hidden once the trigger has changed or gone, also in a run of release 0.1.0', async () => {
  const own = await newTrigger('webhook', { input: FIXED })
  const [recent, old] = [await fire(own), await fire(own)]
  await db().run.update({ where: { id: old }, data: { fixedKeysJson: null } })
  expect((await ok(`GET /runs/${old}`, viewer)).input).toMatchObject({ title: 'Webshell', token: '[hidden]' })
  for (const line of [`PATCH /triggers/${own.id}`, `DELETE /triggers/${own.id}`]) {
    await ok(line, { json: { settings: {} } })
    for (const id of [recent, old])
      expect(JSON.stringify(await ok(`GET /runs/${id}/trace`, viewer))).not.toMatch(ANY_OF_IT)
  }
  expect((await ok(`GET /runs/${recent}`, viewer)).input.title).toBe('Webshell')
  expect((await ok('GET /runs?search=canary-9', viewer)).total).toBe(0)
})

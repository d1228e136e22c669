import { expect, test } from 'vitest'
import { answerRoute, ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()

async function runOf(definition, input = {}) {
  const { id } = await ok('POST /workflows', { json: definition })
  await ok(`POST /workflows/${id}/publish`)
  return ok('POST /runs?wait=60', { json: { workflowId: id, input } })
}

test('a workflow comes back as it was sent, unknown keys included', async () => {
  const definition = workflow({ a: { colour: '红\u0000' } }, [], { vendor: { z: 1, a: [null] } })
  const { notes: _, ...created } = await ok('POST /workflows', { json: definition })
  expect(created).toMatchObject({ id: expect.any(String), revision: 1, problems: [] })
  const stored = await ok(`GET /workflows/${created.id}`, { as: 'viewer' })
  expect(stored).toEqual(created)
  expect(JSON.stringify(stored.definition)).toBe(JSON.stringify(definition))
})

test('a draft may hold errors, but is neither published nor run', async () => {
  const { id, problems } = await ok('POST /workflows', { json: workflow({ a: {} }, ['a>ghost']) })
  expect(problems).toMatchObject([{ code: 'unknown-node', severity: 'error', message: expect.any(String) }])
  expect(await refused(send(`POST /workflows/${id}/publish`), 422, 'unknown-node')).toMatchObject({
    problems,
  })
  await refused(send('POST /runs', { json: { workflowId: id } }), 409, 'not-published')
})

test('what is no workflow, or too large a one, is refused', async () => {
  await refused(send('POST /workflows', { json: { nodes: 'none' } }), 422, 'invalid-definition')
  const nodes = Array.from({ length: 2001 }, (_, index) => ({ id: `n${index}` }))
  const { error } = await refused(
    send('POST /workflows', { json: { start: 'n0', nodes } }),
    413,
    'workflow-too-large',
  )
  expect(error.message).toContain('2000')
  await refused(send('GET /workflows/none'), 404, 'workflow-not-found')
  await refused(send('POST /workflows/none/publish'), 404, 'workflow-not-found')
})

test('a published workflow runs, with a step for each node in each pass', async () => {
  const nodes = {
    add: { values: { n: '{{ n + 1 }}', more: '{{ n < 2 }}' } },
    again: { type: 'loop', select_key: 'more' },
    done: { values: { total: '{{ n }}' } },
  }
  const run = await runOf(workflow(nodes, ['add>again', 'again>add:true', 'again>done:false']), { n: 0 })
  expect(run).toMatchObject({ status: 'succeeded', output: { total: 3 }, error: null })
  expect(run.steps.filter(({ nodeId }) => nodeId === 'add')).toHaveLength(3)
  expect(run).not.toHaveProperty('verdict')
})

test('a failed run is a 200 that holds the cause', async () => {
  expect(await runOf(workflow({ a: { values: { x: '{{ absent }}' } } }))).toMatchObject({
    status: 'failed',
    error: { code: 'missing-value', message: expect.stringContaining('absent'), nodeId: 'a' },
    steps: [{ nodeId: 'a', status: 'failed' }],
  })
})

const ASK = { type: 'ask', prompt: 'Affected?', fields: [{ key: 'finding', type: 'finding' }] }

test('a question that times out is unknown, and no failure', async () => {
  const { id } = await runOf(workflow({ q: { ...ASK, timeout_s: 0.1 } }))
  await expect
    .poll(() => ok(`GET /runs/${id}`), { timeout: 60_000 })
    .toMatchObject({
      status: 'succeeded',
      questions: [{ state: 'timed_out' }],
      output: { q: { state: 'timed_out', responded: false, values: { finding: 'unknown' } } },
    })
})

test('an assigned question refuses other people', async () => {
  const route = answerRoute(await runOf(workflow({ q: { ...ASK, assignee: 'analyst@example.com' } })), 'q')
  const json = { values: { finding: 'no' } }
  await refused(send(route, { json }), 403, 'not-assignee')
  const { output } = await ok(route, { as: 'analyst', json })
  expect(output).toMatchObject({ q: { state: 'answered', values: json.values, by: 'analyst@example.com' } })
})

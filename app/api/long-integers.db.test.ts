import { writeFileSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { expect, onTestFinished, test } from 'vitest'
import { parseExactNumber } from '@/lib/base/json'
import { readXlsx } from '@/lib/base/tables/read-xlsx'
import { readJsonFile } from '@/lib/ops/cli/read-file'
import { answerRoute, formWith, ok, refused, send, setUpApi } from '@/test/api-client'
import { useDatabase } from '@/test/database'
import { deliver, newTrigger } from '@/test/triggers'
import { workbook } from '@/test/workbooks'
import { workflow } from '@/test/workflows'

useDatabase()
setUpApi()

const [ODD, EVEN] = ['9007199254740993', '9007199254740992']
/** JSON in which `"#"` stands for the long number. */
const written = (value) => JSON.stringify(value).replaceAll('"#"', ODD)

test('two alerts whose ids differ past 2⁵³ stay two', async () => {
  const check = { type: 'tool', tool_name: 'dedupe.check', args: { key: '{{ id | int }}' } }
  const definition = workflow({ check }, [], { inputs: [{ key: 'id', type: 'number' }] })
  const hook = await newTrigger('webhook', {}, definition)
  const duplicates = []
  for (const id of [ODD, EVEN, ODD]) {
    const { output } = await (await deliver(hook, `{"id": ${id}}`, { query: '?wait=60' })).json()
    duplicates.push(output.result.duplicate)
  }
  expect(duplicates).toEqual([false, false, true])
})

test('a filter tells them apart, and a template reckons with them as numbers', async () => {
  const values = {
    next: '{{ id + 1 }}',
    digit: '{{ id % 10 }}',
    seconds: '{{ (id / 1000000000) | int }}',
    order: `{{ [id > ${EVEN}, id > ${ODD}, 5 < id, id < 10000000000000000] }}`,
    text: '{{ "no. " + id }}',
  }
  const hook = await newTrigger('webhook', { filter: `body.id == ${ODD}` }, workflow({ a: { values } }))
  const reply = async (id) => (await deliver(hook, `{"id": ${id}}`, { query: '?wait=60' })).json()
  expect((await reply(EVEN)).status).toBe('filtered')
  expect((await reply(ODD)).output).toEqual({
    next: '9007199254740994',
    digit: 3,
    seconds: 9007199,
    order: [true, false, true, true],
    text: `no. ${ODD}`,
  })
})

test('a workflow file, an input, fixed input and an answer keep the digits', async () => {
  const ask = { type: 'ask', prompt: 'Which?', fields: [{ key: 'n', type: 'number', integer: true, min: 0 }] }
  const definition = workflow({ ask, end: { values: { file: '#', answer: '{{ ask.values.n }}' } } }, [
    'ask>end',
  ])
  const { id } = await ok('POST /workflows', { body: formWith(written(definition), 'flow.json') })
  await ok(`POST /workflows/${id}/publish`)
  const run = await ok('POST /runs?wait=60', { body: written({ workflowId: id, input: { ids: [7, '#'] } }) })
  expect(run.input).toEqual({ ids: [7, ODD] })
  await refused(send(answerRoute(run, 'ask'), { body: `{"values": {"n": -${ODD}}}` }), 422, 'invalid-answer')
  const { output } = await ok(answerRoute(run, 'ask'), { body: written({ values: { n: '#' } }) })
  expect(output).toMatchObject({ file: ODD, answer: ODD })
  const body = written({ type: 'webhook', name: 'A', settings: { input: { tenant: '#' } } })
  expect((await ok(`POST /workflows/${id}/triggers`, { body })).settings.input).toEqual({ tenant: ODD })
})

test('so do the command’s files, a sheet and a typed number', async () => {
  const folder = await mkdtemp(`${tmpdir()}/paicha-test-`)
  onTestFinished(() => rm(folder, { recursive: true }))
  writeFileSync(`${folder}/input.json`, `{"id":\n -${ODD}, "safe": 9007199254740991, "text": "a, ${ODD}"}`)
  expect(await readJsonFile(`${folder}/input.json`)).toEqual({
    id: `-${ODD}`,
    safe: Number.MAX_SAFE_INTEGER,
    text: `a, ${ODD}`,
  })
  const sheets = await readXlsx(Buffer.from(workbook({ A: { rows: [[{ value: ODD, format: 0 }]] } })))
  expect(JSON.stringify(sheets)).toContain(ODD)
  expect([` +${ODD}`, '12', '1.5'].map(parseExactNumber)).toEqual([ODD, 12, 1.5])
})

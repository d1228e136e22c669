import { expect, test } from 'vitest'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { createWorkflow, publishWorkflow } from '@/lib/engine/library/workflows'
import { useDatabase } from '@/test/database'
import { person } from '@/test/runs'
import { createTrigger } from './manage'

useDatabase()

const HOST = { key: 'host', type: 'text' }
const NEEDED = { ...HOST, required: true }
const NUMBER = { ...HOST, type: 'number' }
const schedule = (input = {}) => ({ type: 'schedule', settings: { intervalSeconds: 3600, input } })
const webhook = (settings = {}) => ({ type: 'webhook', settings })

test.each([
  ['a schedule that lacks a required input', schedule(), NEEDED, 'is required'],
  ['a schedule that gives another type', schedule({ host: 'db' }), NUMBER, 'must be a number'],
  ['a mapping that lacks a required input', webhook({ mapping: { other: 'body.x' } }), NEEDED, 'is required'],
  ['an optional mapping', webhook({ mapping: { host: 'body.x?' } }), NEEDED, 'Requests without “host”'],
  ['a webhook’s senders', webhook(), NEEDED, 'Requests without “host”'],
  ['senders of the old type', webhook(), NUMBER, 'another type'],
  ['a schedule that gives the input', schedule({ host: 'db' }), NEEDED, null],
  ['a mapping that gives it', webhook({ mapping: { host: 'body.x' } }), NEEDED, null],
  ['a trigger that is off', { ...schedule(), enabled: false }, NEEDED, null],
])('publishing a stricter input, and %s', async (_name, trigger, input, said) => {
  const editor = person('editor')
  const { id } = await createWorkflow(editor, {
    start: 'a',
    inputs: [HOST],
    nodes: [{ id: 'a', type: 'set', values: {} }],
  })
  await publishWorkflow(editor, id)
  await createTrigger(editor, id, { name: 'Nightly', enabled: true, ...trigger })
  await editWorkflow(editor, id, {
    baseRevision: 1,
    ops: [{ op: 'update_workflow', set: { inputs: [input] } }],
  })
  const { problems } = await publishWorkflow(editor, id)
  expect(problems.map(({ code, message }) => `${code} ${message}`)).toEqual(
    said ? [expect.stringMatching(new RegExp(`^breaks-trigger .*“Nightly”.*${said}`))] : [],
  )
})

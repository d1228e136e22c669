import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { startFile } from '@/lib/engine/runs/start-run'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { db } from '@/lib/platform/db/client'
import { addModel } from '@/lib/platform/models/manage'
import { useDatabase } from '@/test/database'
import { startMockModel } from '@/test/mock-model'
import { answerAll, drive, openQuestions, person } from '@/test/runs'
import { planText } from '../planner/plan'
import { createDraft } from './create-draft'
import { makePlan } from './make-plan'

useDatabase()

const ADMIN = person('admin')
const TRIAGE = 'Look up CVE-2026-40887, find the affected servers, assess the risk and write the report.'

/** Makes the draft, answers each question, and gives what did each task. */
async function runToEnd(text, finding = 'unknown') {
  const { definition, problems } = await createDraft(ADMIN, planText(text))
  expect(problems).toEqual([])
  let run = await drive(await startFile(ADMIN, definition, {}))
  while (run.status === 'waiting') {
    const [nodeId] = openQuestions(run)
    run = await answerAll(run.id, {
      [nodeId]: /^(validate|decide)/.test(nodeId) ? { finding } : { outcome: 'done' },
    })
  }
  expect(run).toMatchObject({ status: 'succeeded', error: null })
  return { run, definition, doers: definition.nodes.map((node) => node.tool_name ?? node.type) }
}

describe('a draft', () => {
  test('runs to its end with parallel arms, and keeps text and notes as they are', async () => {
    const task = 'Search for {{ secrets.KEY }} {% endraw %} {# \0 {{{'
    const { run, definition, doers } = await runToEnd(
      `${task}. Meanwhile, call the owner. Don't block {{ yet }}. Verify the fix.`,
    )
    expect(doers).toEqual(['set', 'ask', 'ask', 'ask', 'note'])
    const { formJson } = await db().question.findFirstOrThrow({
      where: { runId: run.id, nodeId: 'explore_1' },
    })
    expect(JSON.parse(formJson).prompt.en).toBe(`${task}\n\nCaution: Don't block {{ yet }}`)
    expect(definition.nodes.at(-1).text).toContain("Don't block {{ yet }}")
  })

  test.each([
    ['yes', 'If the EDR shows malware, reimage it'],
    ['no', 'Otherwise close the ticket'],
    ['unknown', 'Find out. Is this the case: the EDR shows malware?'],
  ])('takes one arm on %s, and shows the caution at every step', async (finding, arm) => {
    const { run } = await runToEnd(
      'Isolate the laptop. If the EDR shows malware, reimage it. Otherwise close the ticket. Call the owner. Do not power off the laptop.',
      finding,
    )
    const asked = await db().question.findMany({ where: { runId: run.id }, orderBy: { id: 'asc' } })
    const prompts = asked.map(({ formJson }) => JSON.parse(formJson).prompt.en)
    expect(prompts.map((prompt) => prompt.split('\n')[0])).toEqual([
      'Isolate the laptop',
      'Is this the case: the EDR shows malware?',
      arm,
      'Call the owner',
    ])
    for (const prompt of prompts) expect(prompt).toContain('Do not power off the laptop')
  })

  test('leaves matching, verdict and report to a person until there is an inventory', async () => {
    expect((await runToEnd(TRIAGE)).doers).toEqual(['intel.look_up', 'ask', 'ask', 'ask'])
    const bytes = Buffer.from('host,product,version\nshop,vendure,3.5.6')
    await importInventory(ADMIN, { fileName: 'assets.csv', bytes })
    const { run, doers } = await runToEnd(TRIAGE)
    expect(doers.slice(2)).toEqual(['intel.look_up', 'triage.match_assets', 'triage.verdict', 'report'])
    expect(run.reports).toHaveLength(1)
    expect(['affected', 'under_investigation']).toContain(run.verdict.status)
  })

  test('is refused for a plan with no task or with a cycle, and for an analyst', async () => {
    const tasks = [{ id: 'a', type: 'plan', text: 'Plan it', dependsOn: ['a'] }]
    await expect(createDraft(ADMIN, { tasks: [], notes: [] })).rejects.toThrow(/must hold a task/)
    await expect(createDraft(ADMIN, { tasks, notes: [] })).rejects.toThrow(/earlier tasks/)
    await expect(createDraft(person('analyst'), planText('Block it'))).rejects.toMatchObject({
      kind: 'forbidden',
    })
  })
})

describe('with a model', () => {
  const TEXT = 'Sperre 192.0.2.1. Prüfe die Wirkung. Ruf Anna an.'
  const NORMALISED = JSON.stringify({ text: 'Block 192.0.2.1\nExamine the effect' })
  const refined = (...tasks) =>
    JSON.stringify({ tasks: tasks.map(([id, type, ...dependsOn]) => ({ id, type, dependsOn })) })
  let mock = null
  beforeAll(async () => {
    mock = await startMockModel()
    await addModel(ADMIN, {
      provider: 'openai-compatible',
      model: 'mock',
      baseUrl: mock.baseUrl,
      contextWindow: 9000,
    })
  })
  beforeEach(() => mock.reset())
  afterAll(() => mock.close())

  test('none is asked by default', async () => {
    expect(await makePlan(ADMIN, { text: 'Block it' })).toEqual(planText('Block it'))
    expect(mock.requests).toEqual([])
  })

  test('it rewords and refines, and what it drops is in the notes', async () => {
    mock.reply(NORMALISED, refined(['t1', 'execute'], ['t2', 'validate', 't1']))
    expect(await makePlan(ADMIN, { text: TEXT, useModel: true })).toEqual({
      tasks: [
        { id: 't1', type: 'execute', text: 'Block 192.0.2.1', dependsOn: [] },
        { id: 't2', type: 'validate', text: 'Examine the effect', dependsOn: ['t1'] },
      ],
      notes: ['Sperre 192.0.2.1', 'Prüfe die Wirkung', 'Ruf Anna an'],
      model: 'mock',
      modelFailure: null,
    })
    expect(await db().modelCall.count({ where: { purpose: 'plan' } })).toBe(2)
  })

  test.each([
    ['a refused key', [{ status: 401 }], /key/],
    ['prose', ['Sure!'], /JSON/],
    ['an invented address', [JSON.stringify({ text: 'Block 192.0.2.7' })], /192\.0\.2\.7/],
    ['an invented task', [NORMALISED, refined(['t9', 'execute'])], /t9/],
    ['a cycle', [NORMALISED, refined(['t1', 'execute', 't2'], ['t2', 'validate', 't1'])], /before it/],
    ['an isolated task', [NORMALISED, refined(['t1', 'execute'], ['t2', 'validate'])], /no other task/],
  ])('%s gives the model-free plan with a note', async (_, replies, cause) => {
    const text = 'Block 192.0.2.1 and examine the effect.'
    mock.reply(...replies)
    expect(await makePlan(ADMIN, { text, useModel: true })).toMatchObject({
      tasks: planText(text).tasks,
      notes: [expect.stringMatching(cause)],
      model: null,
    })
  })
})

import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { useDatabase } from '@/test/database'
import {
  ANALYST,
  ASK,
  answer,
  answerAll,
  drive,
  EFFECT,
  EVENTUALLY,
  heldTool,
  startWorkflow,
  stepStatuses,
  storeRevision,
  timePasses,
} from '@/test/runs'
import { workflow } from '@/test/workflows'
import { cancelRun } from '../end-run'
import { getStep } from '../read/get-step'
import { retryRun } from '../retry-run'

useDatabase()

const set = (values) => ({ type: 'set', values })
const run = async (nodes, edges, input, callTool) => drive(await startWorkflow(nodes, edges, input), callTool)

describe('the failures that it exists to end', () => {
  it('fails a node that times out, instead of going on with {}', async () => {
    const tool = heldTool()
    const ended = await run(
      { slow: { ...EFFECT, timeout_s: 0.01 }, after: {} },
      ['slow>after'],
      {},
      tool.call,
    )
    expect(ended).toMatchObject({
      status: 'failed',
      output: null,
      error: { code: 'timeout', nodeId: 'slow' },
    })
    expect(stepStatuses(ended)).toEqual({ slow: 'failed' })
    expect((await tool.started).signal.aborted).toBe(true)
  })

  it('runs a join after a branch once, instead of hanging', async () => {
    const nodes = { pick: { type: 'branch' }, a: ASK, b: ASK, join: set({ done: true }) }
    const { id } = await run(nodes, ['pick>a:a', 'pick>b:b', 'a>join', 'b>join'], { result: 'a' })
    const ended = await answerAll(id, { a: { finding: 'yes' } })
    expect(ended.output).toEqual({ done: true })
    expect(ended.steps).toHaveLength(4)
    expect(stepStatuses(ended)).toMatchObject({ b: 'skipped', join: 'succeeded' })
  })

  it('lets a written value beat an inherited one, also after a wait', async () => {
    const nodes = { start: {}, a: set({ found: true }), z: ASK, join: set({ seen: '{{ found }}' }) }
    const { id } = await run(nodes, ['start>a', 'start>z', 'a>join', 'z>join'], { found: false })
    expect((await answerAll(id, { z: { finding: 'no' } })).output).toEqual({ seen: true })
  })

  it('starts no run that reads a value from a parallel arm', async () => {
    const nodes = { start: {}, a: set({ cve_id: 'x' }), b: set({ copy: '{{ cve_id }}' }) }
    await expect(run(nodes, ['start>a', 'start>b'])).rejects.toMatchObject({ code: 'value-not-upstream' })
  })

  it('makes a missing value an error, not "", and closes the run’s questions', async () => {
    const nodes = { start: {}, ask: ASK, b: set({ copy: '{{ cve_id }}' }) }
    expect(await run(nodes, ['start>ask', 'start>b'])).toMatchObject({
      status: 'failed',
      error: { code: 'missing-value', nodeId: 'b', message: expect.stringContaining('cve_id') },
      questions: [{ state: 'closed' }],
    })
  })

  it('tells unusable arguments from a tool that does not exist', async () => {
    const errorOf = async (tool_name) => (await run({ a: { type: 'tool', tool_name } })).error
    expect(await errorOf('intel.look_up')).toMatchObject({
      code: 'invalid-arguments',
      message: expect.stringMatching(/intel\.look_up.*vulnerability_id/),
    })
    expect((await errorOf('intel.lookup')).code).toBe('tool-not-found')
  })
})

describe('effects', () => {
  it('do not hold up a parallel arm, nor an answer that comes while they run', async () => {
    const tool = heldTool()
    const nodes = { start: {}, slow: EFFECT, ask: ASK, after: {} }
    const id = await startWorkflow(nodes, ['start>slow', 'start>ask', 'ask>after'])
    const driving = drive(id, tool.call)
    await tool.started
    await answer(id, 'ask', { finding: 'yes' })
    await expect
      .poll(async () => stepStatuses(await getRun(id)), EVENTUALLY)
      .toMatchObject({ slow: 'running', after: 'succeeded' })
    expect((await getRun(id)).status).toBe('running')
    tool.finish('late')
    expect(await driving).toMatchObject({ status: 'succeeded', output: { result: 'late' } })
  })

  it('take the error edge when they throw, whatever the message holds', async () => {
    const nodes = { call: EFFECT, ok: {}, rescue: set({ why: '{{ error.message }}' }) }
    const ended = await run(nodes, ['call>ok', 'call>rescue:error'], {}, async () => {
      throw new Error('a\0b\ud800')
    })
    expect(ended.output).toEqual({ why: 'a\0b\ud800' })
    expect(stepStatuses(ended)).toEqual({ call: 'failed', ok: 'skipped', rescue: 'succeeded' })
  })

  it('that return nothing do not pass an earlier result off as theirs', async () => {
    const nodes = { call: EFFECT, after: set({ seen: '{{ result }}' }) }
    expect((await run(nodes, ['call>after'], { result: 'clean' }, async () => {})).output).toEqual({
      seen: null,
    })
  })

  it('are aborted by a cancel, and nothing follows them', async () => {
    const tool = heldTool()
    const id = await startWorkflow({ start: {}, slow: EFFECT, ask: ASK, after: {} }, [
      'start>slow',
      'start>ask',
      'slow>after',
    ])
    const driving = drive(id, tool.call)
    const { signal } = await tool.started
    await cancelRun(ANALYST, id)
    const ended = await driving
    expect(signal.aborted).toBe(true)
    expect(ended.status).toBe('cancelled')
    expect(stepStatuses(ended)).toEqual({ start: 'succeeded', ask: 'failed', slow: 'failed' })
  })
})

it('stores only a step’s own outputs, and can still show its input', async () => {
  const { id } = await run({ a: set({ n: '{{ n + 1 }}' }), b: set({ m: '{{ n }}' }) }, ['a>b'], {
    n: 1,
    k: 0,
  })
  const steps = await Promise.all(['a', 'b'].map((nodeId) => getStep(id, { nodeId, pass: 1 })))
  expect(steps.map(({ input, output }) => [input, output])).toEqual([
    [{ n: 1, k: 0 }, { n: 2 }],
    [{ n: 2, k: 0 }, { m: 2 }],
  ])
})

describe('limits', () => {
  it('keeps an output at the limit whole, and fails one byte past it', async () => {
    const fits = LIMITS.stepOutputBytes - JSON.stringify({ result: '' }).length
    const withLength = (length) => run({ call: EFFECT }, [], {}, async () => 'x'.repeat(length))
    expect((await withLength(fits)).output.result.length).toBe(fits)
    expect((await withLength(fits + 1)).error).toMatchObject({
      code: 'output-too-large',
      message: expect.stringContaining('takes 8.1 MB; the limit is 8 MB'),
    })
  })

  it('refuses an input past the limit', async () => {
    const input = { text: 'x'.repeat(LIMITS.stepOutputBytes) }
    await expect(startWorkflow({ a: {} }, [], input)).rejects.toThrow('limit of 8 MB')
  })

  it('ends a loop at the step limit', async () => {
    // The scheduler's own test goes to the real limit.
    const limit = vi.spyOn(LIMITS, 'stepsPerRun', 'get').mockReturnValue(50)
    onTestFinished(() => limit.mockRestore())
    const ended = await run({ again: { type: 'branch' }, end: {} }, ['again>again:go', 'again>end:stop'], {
      result: 'go',
    })
    expect(ended.error).toMatchObject({
      code: 'too-many-steps',
      message: expect.stringContaining('limit of 50 steps'),
    })
    expect(ended.steps).toHaveLength(50)
  })
})

it('goes on from a join that an earlier release passed, and refuses a new run there, also on a retry', async () => {
  const edges = ['s>a', 's>b', 'a>join', 'b>join', 'join>end']
  const nodes = (join_conflict) => ({
    s: {},
    a: set({ who: 'a' }),
    b: set({ who: 'b' }),
    join: { type: 'wait', seconds: 3600, join_conflict },
    end: set({ seen: '{{ who }}' }),
  })
  const { id, workflowId } = await run(nodes('overwrite'), edges)
  await storeRevision(workflowId, workflow(nodes(null), edges))
  await db().run.update({ where: { id }, data: { revision: 2 } })
  await timePasses(id)
  expect(await drive(id)).toMatchObject({ status: 'succeeded', output: { seen: 'b' } })
  const refused = await run(nodes(null), edges)
  await retryRun(ANALYST, refused.id)
  expect((await drive(refused.id)).error).toMatchObject({ code: 'join-conflict', nodeId: 'join' })
})

import { describe, expect, it } from 'vitest'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import {
  ANALYST,
  ASK,
  answer,
  drive,
  EFFECT,
  openQuestions,
  person,
  startWorkflow,
  stepStatuses,
  timePasses,
} from '@/test/runs'
import { driveRun } from './drive/drive-run'
import { getStep } from './read/get-step'
import { retryRun } from './retry-run'

useDatabase()

/** A tool that fails so many times, and notes the idempotency key of each call. */
function flaky(failures) {
  const keys = []
  const call = async (_name, _args, { idempotencyKey }) => {
    if (keys.push(idempotencyKey) <= failures) throw new Error(`down ${keys.length}`)
    return 'up'
  }
  return { call, keys }
}

const retrying = (max_retries, delay_s = 0) => ({ ...EFFECT, retry: { max_retries, delay_s } })

describe('a node with retries', () => {
  it('is tried again under one key, as one step', async () => {
    const { call, keys } = flaky(2)
    const run = await drive(await startWorkflow({ call: retrying(2) }), call)
    expect(run).toMatchObject({ status: 'succeeded', output: { result: 'up' }, steps: [{ nodeId: 'call' }] })
    expect(keys).toEqual(Array(3).fill(`${run.id}:call:1`))
    const { failedTries } = await getStep(run.id, { nodeId: 'call', pass: 1 })
    expect(failedTries.map(({ error }) => error.message)).toEqual(['down 1', 'down 2'])
  })

  it('takes its error edge only after the last try', async () => {
    const { call, keys } = flaky(9)
    const nodes = { call: retrying(1), next: {}, rescue: { values: { why: '{{ error.message }}' } } }
    const run = await drive(await startWorkflow(nodes, ['call>next', 'call>rescue:error']), call)
    expect(keys).toHaveLength(2)
    expect(run.output).toEqual({ why: 'down 2' })
    expect(stepStatuses(run)).toEqual({ call: 'failed', next: 'skipped', rescue: 'succeeded' })
  })

  it('gives each try the whole time-out', async () => {
    let calls = 0
    const call = () => (++calls === 1 ? new Promise(() => {}) : Promise.resolve('up'))
    const run = await drive(await startWorkflow({ call: { ...retrying(1), timeout_s: 0.05 } }), call)
    expect(run.output).toEqual({ result: 'up' })
    expect((await getStep(run.id, { nodeId: 'call', pass: 1 })).failedTries[0].error.code).toBe('timeout')
  })

  it('holds no worker through a long pause, and counts its tries across drivers', async () => {
    const { call, keys } = flaky(9)
    const { id, status } = await drive(await startWorkflow({ call: retrying(1, 600) }), call)
    expect(status).toBe('waiting')
    expect(await driveRun(id, call)).toBe(false)
    await timePasses(id)
    expect(await drive(id, call)).toMatchObject({ status: 'failed', error: { nodeId: 'call' } })
    expect(keys).toHaveLength(2)
  })
})

describe('retrying a failed run', () => {
  it('goes on from the failed step, and repeats nothing that succeeded', async () => {
    const calls = []
    let broken = true
    const call = async (name) => {
      calls.push(name)
      if (broken && name === 'test.second') throw new Error('down')
      return name
    }
    const nodes = {
      first: EFFECT,
      second: { ...EFFECT, tool_name: 'test.second' },
      last: { values: { got: '{{ result }}' } },
    }
    const { id } = await drive(await startWorkflow(nodes, ['first>second', 'second>last']), call)
    broken = false
    await retryRun(ANALYST, id)
    const run = await drive(id, call)
    expect(run).toMatchObject({ status: 'succeeded', error: null, output: { got: 'test.second' } })
    expect(run.steps.map(({ nodeId }) => nodeId)).toEqual(['first', 'second', 'last'])
    expect(calls).toEqual(['test.effect', 'test.second', 'test.second'])
  })

  it('gives the node its own retries afresh', async () => {
    const { call, keys } = flaky(3)
    const { id, status } = await drive(await startWorkflow({ call: retrying(1) }), call)
    expect(status).toBe('failed')
    await retryRun(ANALYST, id)
    expect((await drive(id, call)).status).toBe('succeeded')
    expect(keys).toHaveLength(4)
  })

  it('reopens the questions that the failure closed, and keeps earlier answers', async () => {
    const { call } = flaky(1)
    const nodes = { start: {}, early: ASK, call: EFFECT, other: ASK }
    const { id } = await drive(await startWorkflow(nodes, ['start>early', 'early>call', 'start>other']), call)
    await answer(id, 'early', { finding: 'yes' })
    expect(openQuestions(await drive(id, call))).toEqual([])
    await retryRun(ANALYST, id)
    expect(openQuestions(await drive(id, call))).toEqual(['other'])
    await answer(id, 'other', { finding: 'no' })
    const run = await drive(id, call)
    expect(run.status).toBe('succeeded')
    expect(run.questions.map(({ values }) => values.finding).sort()).toEqual(['no', 'yes'])
  })

  it('leaves alone a failure that an error edge handled', async () => {
    const { call, keys } = flaky(2)
    const { id } = await drive(await startWorkflow({ a: EFFECT, b: EFFECT }, ['a>b:error']), call)
    await retryRun(ANALYST, id)
    expect(stepStatuses(await drive(id, call))).toEqual({ a: 'failed', b: 'succeeded' })
    expect(keys.map((key) => key.split(':')[1])).toEqual(['a', 'b', 'b'])
  })

  it('fails again, and does not hang, where the cause is still there', async () => {
    const nodes = { pick: { type: 'branch', select_key: 'kind' }, a: {} }
    const { id, error } = await drive(await startWorkflow(nodes, ['pick>a:x'], { kind: 'y' }))
    await retryRun(ANALYST, id)
    expect(await drive(id)).toMatchObject({ status: 'failed', error })
  })

  it('is refused to a viewer, for a run that has not failed, and to the second of two', async () => {
    const { id } = await drive(await startWorkflow({ call: EFFECT }), flaky(1).call)
    await expect(retryRun(person('viewer'), id)).rejects.toMatchObject({ kind: 'forbidden' })
    const both = await Promise.allSettled([retryRun(ANALYST, id), retryRun(ANALYST, id)])
    expect(both.map((each) => each.reason?.code).sort()).toEqual(['not-failed', undefined])
    expect(await db().auditEvent.count({ where: { subjectId: id, action: 'run.retried' } })).toBe(1)
  })
})

describe('a wait node', () => {
  it('sits out a short pause', async () => {
    const run = await drive(
      await startWorkflow({ pause: { type: 'wait', seconds: '{{ n / 100 }}' } }, [], { n: 2 }),
    )
    expect(run.status).toBe('succeeded')
  })

  it('is only rows through a long one, and keeps its time when something else wakes the run', async () => {
    const nodes = {
      start: {},
      pause: { type: 'wait', seconds: 3600 },
      ask: ASK,
      after: { values: { done: true } },
    }
    const { id, status } = await drive(
      await startWorkflow(nodes, ['start>pause', 'start>ask', 'pause>after']),
    )
    const wakeAt = async () => (await getStep(id, { nodeId: 'pause', pass: 1 })).wakeAt
    const planned = await wakeAt()
    expect([status, planned]).toEqual(['waiting', expect.any(String)])
    await answer(id, 'ask', { finding: 'no' })
    expect([(await drive(id)).status, await wakeAt()]).toEqual(['waiting', planned])
    await timePasses(id)
    expect(await drive(id)).toMatchObject({ status: 'succeeded', output: { done: true } })
  })

  it('fails at its own time-out, and has no other', async () => {
    const pause = { type: 'wait', seconds: 3600 }
    const run = await drive(await startWorkflow({ pause: { ...pause, timeout_s: 0.05 } }))
    expect(run.error).toMatchObject({ code: 'timeout', nodeId: 'pause' })
    const { wakeAt, createdAt } = await drive(await startWorkflow({ pause }))
    expect(Date.parse(wakeAt) - Date.parse(createdAt)).toBeGreaterThanOrEqual(3600_000)
  })

  it('goes on at once if its time has passed', async () => {
    const run = await drive(
      await startWorkflow({ pause: { type: 'wait', until: '2020-01-01T00:00:00+08:00' } }),
    )
    expect(run.status).toBe('succeeded')
  })

  it.each([
    [{ seconds: '{{ given }}' }, 'soon'],
    [{ seconds: '{{ given }}' }, -1],
    [{ seconds: '{{ given }}' }, ''],
    [{ until: '{{ given }}' }, '2030-01-01 10:00'],
    [{ until: '{{ given }}' }, '9999-01-01T00:00:00Z'],
  ])('refuses %j of %j', async (settings, given) => {
    const run = await drive(await startWorkflow({ pause: { type: 'wait', ...settings } }, [], { given }))
    expect(run.error).toMatchObject({
      code: 'invalid-wait',
      message: expect.stringContaining(JSON.stringify(given)),
    })
  })
})

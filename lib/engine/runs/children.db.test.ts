import { describe, expect, it } from 'vitest'
import { LIMITS } from '@/lib/base/limits'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { createWorkflow, publishWorkflow } from '@/lib/engine/library/workflows'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { getRun } from '@/lib/report/runs/get-run'
import { listRuns } from '@/lib/triage/runs/list-runs'
import { useDatabase } from '@/test/database'
import {
  ANALYST,
  ASK,
  drive,
  EFFECT,
  EVENTUALLY,
  expireLease,
  heldTool,
  startWorkflow,
  timePasses,
} from '@/test/runs'
import { workflow } from '@/test/workflows'
import { answerQuestion, closeQuestions } from './answers'
import { runChildren } from './drive/children'
import { driveRun } from './drive/drive-run'
import { claimRun } from './drive/lease'
import { cancelRun } from './end-run'
import { getStep } from './read/get-step'
import { getProgress } from './read/progress'
import { retryRun } from './retry-run'
import { startRun } from './start-run'

useDatabase()

async function published(nodes, edges = [], rest = {}) {
  const { id } = await createWorkflow(COMMAND_LINE, workflow(nodes, edges, rest))
  await publishWorkflow(COMMAND_LINE, id)
  return id
}

async function republish(id, nodeId, set) {
  await editWorkflow(COMMAND_LINE, id, { baseRevision: 1, ops: [{ op: 'update_node', id: nodeId, set }] })
  await publishWorkflow(COMMAND_LINE, id)
}

const sub = (workflow_id, rest = {}) => ({ type: 'subworkflow', workflow_id, ...rest })
const each = (workflow_id, rest = {}) => ({ type: 'foreach', over: 'list', workflow_id, ...rest })
const open = ({ questions }) => questions.filter(({ state }) => state === 'open')
const childStatuses = async (parentId) =>
  (await db().run.findMany({ where: { parentId } })).map(({ status }) => status)

describe('subworkflow', () => {
  it('passes the mapped and fixed values, and takes the output', async () => {
    const child = await published({ echo: { values: { seen: '{{ inputs }}' } } })
    const call = sub(child, {
      inputs_mapping: { ip: 'hosts.0', gone: 'nothing?', n: 'unread', other: 'other?', asked: 'hit?' },
      inputs_const: { n: 1 },
    })
    const run = await drive(await startWorkflow({ call }, [], { hosts: ['a'], other: 2, 'hit?': false }))
    expect(run.output).toEqual({ output: { seen: { ip: 'a', gone: null, n: 1, other: 2, asked: false } } })
    expect((await listRuns(1, { workflowId: child })).total).toBe(0)
  })

  it.each([sub, each])('fails on a mapped path with no value, and starts no child', async (call) => {
    const node = call(await published({ echo: {} }), { inputs_mapping: { hits: 'scan.hist', n: 'list.1' } })
    const run = await drive(await startWorkflow({ node }, [], { scan: { hits: [1] }, list: ['a'] }))
    expect(run.error).toMatchObject({
      code: 'missing-value',
      message: expect.stringMatching(/^The mapping takes “hits” from “scan.hist”.*“list.1”.*“scan.hist\?”/),
    })
    expect(await childStatuses(run.id)).toEqual([])
  })

  it('waits for a question two levels down, which the top run shows', async () => {
    const middle = await published({ call: sub(await published({ ask: ASK })) })
    const waiting = await drive(await startWorkflow({ call: sub(middle) }))
    expect(waiting.status).toBe('waiting')
    await answerQuestion(ANALYST, open(waiting)[0].id, { finding: 'yes' })
    expect((await drive(waiting.id)).output.output.output.ask.values).toEqual({ finding: 'yes' })
  })

  it('wakes with its child’s timer', async () => {
    const { id, status } = await drive(
      await startWorkflow({ call: sub(await published({ pause: { type: 'wait', seconds: 600 } })) }),
    )
    const runs = await db().run.findMany({ where: { OR: [{ id }, { parentId: id }] } })
    expect([status, runs[0].wakeAt]).toEqual(['waiting', runs[1].wakeAt])
    for (const run of runs) await timePasses(run.id)
    expect((await drive(id)).status).toBe('succeeded')
  })

  it('fails with the child’s cause', async () => {
    const child = await published({ bad: { name: 'Count', values: { x: '{{ absent }}' } } })
    const { error } = await drive(await startWorkflow({ call: sub(child) }))
    expect(error).toMatchObject({ nodeId: 'call', message: expect.stringMatching(/“Count” failed.*absent/) })
  })

  it('names a workflow that does not exist', async () => {
    expect((await drive(await startWorkflow({ call: sub('nowhere') }))).error.message).toContain('nowhere')
  })

  it('finds a workflow by the id in its Flocks file, unless two have it', async () => {
    await published({ enrich_ip: {} })
    await published({ a: { values: { geo: 'CN' } } }, [], { id: 'enrich_ip' })
    const call = async () => drive(await startWorkflow({ call: sub('enrich_ip') }))
    expect((await call()).output).toEqual({ output: { geo: 'CN' } })
    await published({ a: {} }, [], { id: 'enrich_ip' })
    expect((await call()).error.code).toBe('ambiguous-workflow')
  })

  it('stays for a child that another worker has just claimed', async () => {
    const workflowId = await published({ a: { values: { done: true } } })
    const runId = await startWorkflow({ call: sub(workflowId) })
    const work = {
      workflowId,
      count: 1,
      concurrency: 1,
      inputs: () => () => ({}),
      outputsOf: ([only]) => only,
    }
    const lostOnce = async (id) => (await claimRun(id)) ?? expireLease(id).then(() => driveRun(id))
    const step = { runId, nodeId: 'call', pass: 1, try: 1, signal: new AbortController().signal }
    expect(await runChildren(work, { ...step, drive: lostOnce })).toEqual({ done: true })
  })

  it('does a child’s hung step again when it retries after a time-out', async () => {
    const call = sub(await published({ work: EFFECT }), {
      timeout_s: 600,
      retry: { max_retries: 1, delay_s: 0 },
    })
    const hung = heldTool()
    const id = await startWorkflow({ call })
    const first = driveRun(id, hung.call)
    await hung.started
    // Another driver takes the parent over once its time is up, while the child still hangs.
    await db().step.updateMany({ where: { runId: id }, data: { startedAt: new Date(0) } })
    await expireLease(id)
    expect((await drive(id, async () => 'up')).output).toEqual({ output: { result: 'up' } })
    hung.finish('late')
    await first
  })

  it('does not ask again in a retried child after "stop waiting"', async () => {
    const child = await published({ start: {}, early: ASK, work: EFFECT, late: ASK }, [
      'start>early',
      'start>work',
      'work>late',
    ])
    const call = sub(child, { retry: { max_retries: 1, delay_s: 600 } })
    const { id } = await drive(await startWorkflow({ call }), () => Promise.reject(new Error('down')))
    await closeQuestions(ANALYST, id)
    await timePasses(id)
    const run = await drive(id, async () => 'up')
    expect([run.status, open(run)]).toEqual(['succeeded', []])
  })

  it('shows a question that a child asks while it is still at work', async () => {
    const child = await published({ start: EFFECT, ask: ASK, work: EFFECT }, ['start>ask', 'start>work'])
    const tools = [heldTool(), heldTool()]
    const [before, after] = tools
    const id = await startWorkflow({ call: sub(child) })
    const driving = driveRun(id, (...call) => tools.shift().call(...call))
    await before.started
    const { version } = await getRun(id)
    before.finish(1)
    await after.started
    await expect.poll(async () => (await getProgress(id)).version, EVENTUALLY).toBeGreaterThan(version)
    expect((await getRun(id)).version).toBe((await getProgress(id)).version)
    expect((await listRuns(1, { search: id })).items).toMatchObject([{ openQuestions: 1 }])
    after.finish(2)
    await driving
  })

  it('stops a workflow that calls itself at the limit', async () => {
    const id = await published({ call: sub('later') })
    await republish(id, 'call', { workflow_id: id })
    const { error } = await drive(await startRun(ANALYST, id, {}))
    expect(error).toMatchObject({
      code: 'too-deep',
      message: expect.stringContaining(`${LIMITS.childRunDepth} levels`),
    })
  })

  it('is cancelled with its parent, and fails a parent when cancelled alone', async () => {
    const nodes = { call: sub(await published({ ask: ASK })) }
    const [first, second] = [await drive(await startWorkflow(nodes)), await drive(await startWorkflow(nodes))]
    await cancelRun(ANALYST, first.id)
    expect([await childStatuses(first.id), open(await getRun(first.id))]).toEqual([['cancelled'], []])
    await cancelRun(ANALYST, second.questions[0].runId)
    expect((await drive(second.id)).error.code).toBe('child-cancelled')
  })

  it('times out while its child waits, and closes the child', async () => {
    const call = sub(await published({ ask: ASK }), { timeout_s: 600 })
    const { id } = await drive(
      await startWorkflow({ call, rescue: { values: { why: '{{ error.code }}' } } }, ['call>rescue:error']),
    )
    await db().step.updateMany({ where: { runId: id }, data: { startedAt: new Date(0) } })
    await timePasses(id)
    expect((await drive(id)).output).toEqual({ why: 'timeout' })
    expect(await childStatuses(id)).toEqual(['cancelled'])
  })
})

describe('foreach', () => {
  it('keeps the order of the list, with no more at once than allowed', async () => {
    const child = await published({ work: EFFECT })
    const held = []
    let [active, most] = [0, 0]
    // Each three finish last first.
    const call = async (_name, { item, index, shared }) => {
      most = Math.max(most, ++active)
      await new Promise(
        (resolve) =>
          held.push(resolve) === 3 &&
          held
            .splice(0)
            .reverse()
            .map((finish) => finish()),
      )
      active--
      return `${shared}${index}${item}`
    }
    const run = await drive(
      await startWorkflow({ all: each(child, { concurrency: 3 }) }, [], { list: [...'abcdef'], shared: '#' }),
      call,
    )
    expect(run.output.results.map(({ result }) => result)).toEqual(['#0a', '#1b', '#2c', '#3d', '#4e', '#5f'])
    expect(most).toBe(3)
    expect((await getStep(run.id, { nodeId: 'all', pass: 1 })).children).toHaveLength(6)
  })

  it('leaves out the list, and nothing that lies beside it', async () => {
    const all = each(await published({ echo: { values: { seen: '{{ alert }}' } } }), { over: 'alert.hosts' })
    const run = await drive(await startWorkflow({ all }, [], { alert: { id: 7, hosts: ['a'] } }))
    expect(run.output).toEqual({ results: [{ seen: { id: 7 } }] })
    expect((await getStep(run.id, { nodeId: 'all', pass: 1 })).input.alert.hosts).toEqual(['a'])
  })

  it('gives an empty list no results, and never takes a missing one for empty', async () => {
    const nodes = { all: each(await published({ a: {} })) }
    const outcome = async (input) => {
      const { output, error } = await drive(await startWorkflow(nodes, [], input))
      return error?.code ?? output
    }
    expect(await outcome({ list: [] })).toEqual({ results: [] })
    expect(await outcome({})).toBe('missing-value')
    expect(await outcome({ list: 'abc' })).toBe('not-a-list')
    expect(await outcome({ list: Array(LIMITS.childRuns + 1).fill(0) })).toBe('too-many-runs')
  })

  it('asks for each item in turn, on the revision that the first one got', async () => {
    const child = await published({ ask: { ...ASK, prompt: 'Is {{ item }} so?' } })
    let run = await drive(
      await startWorkflow({ all: each(child, { concurrency: 2 }) }, [], { list: [...'abc'] }),
    )
    const prompts = () =>
      open(run)
        .map(({ form }) => form.prompt.en)
        .sort()
    expect(prompts()).toEqual(['Is a so?', 'Is b so?'])
    await republish(child, 'ask', { prompt: 'Changed' })
    await answerQuestion(ANALYST, open(run).find(({ form }) => form.prompt.en === 'Is b so?').id, {
      finding: 'no',
    })
    run = await drive(run.id)
    expect(prompts()).toEqual(['Is a so?', 'Is c so?'])
    await closeQuestions(ANALYST, run.id)
    expect((await drive(run.id)).output.results.map(({ ask }) => ask.values.finding)).toEqual([
      'unknown',
      'no',
      'unknown',
    ])
  })

  it.each(['its own retry', 'a retry of the run'])('repeats only the failed item on %s', async (kind) => {
    const items = []
    const call = async (_name, { item }) => {
      if (items.push(item) === 2) throw new Error('down')
      return item
    }
    const retry = { max_retries: Number(kind === 'its own retry'), delay_s: 0 }
    const all = each(await published({ work: EFFECT }), { concurrency: 1, retry })
    let run = await drive(await startWorkflow({ all }, [], { list: [...'abc'] }), call)
    if (!retry.max_retries) {
      expect(run.error.message).toContain('In item 2 of 3')
      await retryRun(ANALYST, run.id)
      run = await drive(run.id, call)
    }
    expect(run.output.results).toEqual([{ result: 'a' }, { result: 'b' }, { result: 'c' }])
    expect(items).toEqual([...'abbc'])
  })
})

describe('a crowded worker', () => {
  const flaky = { ...EFFECT, retry: { max_retries: 1, delay_s: 50 } }
  const down = () => Promise.reject(new Error('down'))
  const driveCrowded = (id) => driveRun(id, down, undefined, () => true)

  it('leaves a run and its parent through a pause, as running, and they go on after it', async () => {
    const id = await startWorkflow({ call: sub(await published({ flaky })) })
    await driveCrowded(id)
    const runs = await db().run.findMany({ where: { OR: [{ id }, { parentId: id }] } })
    expect(runs).toMatchObject(Array(2).fill({ status: 'running', leaseId: null, wakeAt: expect.any(Date) }))
    expect(await driveCrowded(id)).toBe(false)
    for (const run of runs) await timePasses(run.id)
    expect((await drive(id, async () => 'up')).output).toEqual({ output: { result: 'up' } })
  })

  it('still hears of an answer to a run that it has left', async () => {
    const id = await startWorkflow({ start: {}, flaky, ask: ASK }, ['start>flaky', 'start>ask'])
    await driveCrowded(id)
    await answerQuestion(ANALYST, open(await getRun(id))[0].id, { finding: 'no' })
    await driveCrowded(id)
    expect((await getStep(id, { nodeId: 'ask', pass: 1 })).status).toBe('succeeded')
  })
})

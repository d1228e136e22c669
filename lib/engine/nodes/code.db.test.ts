import { describe, expect, test } from 'vitest'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { getStep } from '@/lib/engine/runs/read/get-step'
import { db } from '@/lib/platform/db/client'
import { useDatabase } from '@/test/database'
import { drive, EVENTUALLY, heldTool, person, startWorkflow } from '@/test/runs'
import { CODE_LANGUAGES, descendantsOf, isRunning, NO_PYTHON, ticksOf } from '@/test/sandbox'

useDatabase()

describe.each(CODE_LANGUAGES)('a %s node', (type) => {
  const print = type === 'python' ? 'print' : 'console.log'
  const forever = type === 'python' ? 'while True: pass' : 'for (;;);'
  const run = async (code, rest = {}, callTool?) =>
    drive(await startWorkflow({ a: { type, code, ...rest } }, [], { n: 1 }), callTool)

  test('is on record before its first call, and gives each call a key of its own', async () => {
    const callTool = async (_name, _args, { runId, idempotencyKey }) => {
      const { status } = await db().step.findFirstOrThrow({ where: { runId } })
      return `${status} ${idempotencyKey}`
    }
    const code = `${print}(inputs["n"])\noutputs["calls"] = [tool.run("t"), tool.run("t")]`
    const { id, output } = await run(code, {}, callTool)
    expect(output.calls).toEqual([1, 2].map((n) => expect.stringMatching(`^running ${id}:.*:${n}$`)))
    expect((await getStep(id, { nodeId: 'a', pass: 1 })).log).toBe('1\n')
  })

  test.each([
    ['llm.ask("Is it so?")', 'no-model'],
    ['tool.run("no.such")', 'tool-not-found'],
  ])('fails at %s with its line, and keeps what it printed', async (call, code) => {
    const { id, error } = await run(`${print}("before")\n${call}`)
    expect(error).toMatchObject({ code, message: expect.stringContaining('Line 2: ') })
    expect((await getStep(id, { nodeId: 'a', pass: 1 })).log).toMatch(/^before\n/)
  })

  test('in an endless loop times out', async () => {
    const { error } = await run(forever, { timeout_s: 0.4 })
    expect(error).toMatchObject({ code: 'timeout', message: expect.stringContaining('0.4 s') })
  })

  test.runIf(process.platform === 'linux')(
    'in an endless loop holds up no other run, and ends with a cancel',
    async () => {
      const tool = heldTool()
      const ended = run(`tool.run("t")\n${forever}`, {}, tool.call)
      const { runId } = await tool.started
      tool.finish(null)
      // Not a process that is idle, or that an earlier test left to die.
      const atFirst = new Map(descendantsOf(process.pid).map((pid) => [pid, ticksOf(pid)]))
      const spinning = () => [...atFirst].find(([pid, ticks]) => ticksOf(pid) > ticks + 20)?.[0]
      await expect.poll(spinning, EVENTUALLY).toBeDefined()
      const child = spinning()
      expect((await run('outputs["n"] = inputs["n"] + 1')).output).toEqual({ n: 2 })
      expect(isRunning(child)).toBe(true)
      await cancelRun(person('admin'), runId)
      expect((await ended).status).toBe('cancelled')
      await expect.poll(() => isRunning(child), EVENTUALLY).toBe(false)
    },
  )
})

test.skipIf(NO_PYTHON)('a logic node whose value matches no edge fails, unless it is the last', async () => {
  const pick = { type: 'logic', description: 'Pick', code: 'outputs["result"] = inputs["level"]' }
  const run = async (level) => drive(await startWorkflow({ pick, block: {} }, ['pick>block:high'], { level }))
  expect((await run('high')).status).toBe('succeeded')
  expect((await run('HIGH')).error).toMatchObject({ code: 'no-matching-edge', nodeId: 'pick' })
  expect((await drive(await startWorkflow({ pick }, [], { level: 'low' }))).output).toEqual({ result: 'low' })
})

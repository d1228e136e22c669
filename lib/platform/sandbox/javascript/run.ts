import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import type { JsonObject } from '@/lib/base/json'
import { formatBytes } from '@/lib/base/limits'
import { crashed, memoryLimit, recursionLimit } from '../errors'
import { CODE_LIMITS } from '../limits'
import type { CodeJob, Host } from '../protocol'
import { childPath } from '../protocol'
import { type LimitErrors, Session } from '../session'
import { inSlot } from '../slots'

const STACK = formatBytes(CODE_LIMITS.javascriptStackBytes)
const LIMIT_ERRORS: LimitErrors = {
  memory: () => memoryLimit(CODE_LIMITS.javascriptMemoryBytes),
  recursion: () => recursionLimit({ en: `${STACK} of stack`, zh: `${STACK} 栈空间` }),
}

export function runJavascript({ code, inputs }: CodeJob, host: Host): Promise<JsonObject> {
  return inSlot('javascript', host.signal, async () => {
    // Two lines, so that the child can hand the inputs on without parsing them.
    const job = `${JSON.stringify(code)}\n${JSON.stringify(inputs)}\n`
    const engine = takeEngine()
    const session = new Session(engine.channel, host)
    const onClose = (status: number | null, signal: string | null): void =>
      session.stop(crashed(signal ?? `exit ${status}`))
    engine.process.on('close', onClose)
    let reusable = false
    try {
      engine.channel.write(job)
      const ending = await session.ending
      reusable = ending.reusable === true
      if (ending.type === 'failed') throw session.explain(ending, LIMIT_ERRORS)
      return ending.outputs
    } finally {
      engine.process.off('close', onClose)
      if (reusable) returnEngine(engine)
      else discardEngine(engine)
    }
  })
}

export interface Engine {
  process: ChildProcess
  channel: Socket
  idleTimer?: NodeJS.Timeout
}

const IDLE_MS = 60_000

// On the global object because the web and worker bundles share one process, and so one pool.
const shared = globalThis as { paichaIdleEngines?: Engine[] }

function idleEngines(): Engine[] {
  shared.paichaIdleEngines ??= []
  return shared.paichaIdleEngines
}

/** The one used last, so that those left over from a burst time out. */
function takeEngine(): Engine {
  const engine = idleEngines().pop() ?? startEngine()
  clearTimeout(engine.idleTimer)
  engine.process.ref()
  engine.channel.ref()
  return engine
}

/** An idle engine does not keep this process alive. */
function returnEngine(engine: Engine): void {
  engine.process.unref()
  engine.channel.unref()
  engine.idleTimer = setTimeout(() => discardEngine(engine), IDLE_MS).unref()
  idleEngines().push(engine)
}

function discardEngine(engine: Engine): void {
  clearTimeout(engine.idleTimer)
  shared.paichaIdleEngines = idleEngines().filter((other) => other !== engine)
  engine.process.kill('SIGKILL')
  engine.channel?.destroy()
}

function startEngine(): Engine {
  const { javascriptMemoryBytes: memoryBytes, javascriptStackBytes: stackBytes, valueLevels } = CODE_LIMITS
  const options = JSON.stringify({ memoryBytes, stackBytes, valueLevels, parent: process.pid })
  const child = spawn(process.execPath, [childPath('javascript/main.mjs'), options], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    env: { TZ: 'UTC', NODE_ENV: 'production' },
    cwd: '/',
    // Out of the terminal's group: Ctrl-C must let running steps drain.
    detached: true,
  })
  const engine: Engine = { process: child, channel: child.stdio[3] as Socket }
  child.on('error', () => discardEngine(engine)).on('exit', () => discardEngine(engine))
  // A broken pipe means that the child is gone, which `exit` reports.
  engine.channel.on('error', () => {})
  return engine
}

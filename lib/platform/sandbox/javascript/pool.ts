import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { childPath } from '../child-path'
import { CODE_LIMITS } from '../limits'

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
export function takeEngine(): Engine {
  const engine = idleEngines().pop() ?? startEngine()
  clearTimeout(engine.idleTimer)
  engine.process.ref()
  engine.channel.ref()
  return engine
}

/** An idle engine does not keep this process alive. */
export function returnEngine(engine: Engine): void {
  engine.process.unref()
  engine.channel.unref()
  engine.idleTimer = setTimeout(() => discardEngine(engine), IDLE_MS).unref()
  idleEngines().push(engine)
}

export function discardEngine(engine: Engine): void {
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

import { type ChildProcess, spawn } from 'node:child_process'
import path from 'node:path'
import type { Duplex } from 'node:stream'
import { childPath } from '../protocol'
import { confine, DESCRIPTORS, type Sandbox } from './bubblewrap'
import type { Folder } from './folder'
import type { Interpreter } from './interpreter'
import { INSIDE } from './mounts'
import { seccompFilter } from './seccomp'

export interface Runtime {
  interpreter: Interpreter
  /** Null only if the admin has turned it off. */
  sandbox: Sandbox | null
}

export interface Launched {
  child: ChildProcess
  channel: Duplex
  /** The sandbox's first process, as the server sees it. */
  sandboxPid: Promise<number | null>
  /** Ends every process of the call, and resolves once all that they printed has been read. */
  end(): Promise<void>
}

/** Only a process that has left an unconfined call's group can hold its pipes for longer. */
const DRAIN_MS = 2000

export function launch({ interpreter, sandbox }: Runtime, folder: Folder): Launched {
  const places = sandbox ? INSIDE : { ...folder, runner: childPath('python') }
  const python = [interpreter.executable, '-I', '-B', '-u', '-X', 'utf8', `${places.runner}/runner.py`]
  const [program, ...args] = [...(sandbox ? confine(sandbox, folder) : []), ...python]
  const env: Record<string, string> = {
    PATH: `${path.dirname(interpreter.executable)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: places.home,
    TMPDIR: places.temporary,
    USER: 'paicha',
    LANG: 'C.UTF-8',
    ...(process.env.TZ ? { TZ: process.env.TZ } : {}),
    // NumPy would start a thread for each core, which on a large machine is past the limit.
    OMP_NUM_THREADS: '1',
  }
  const child = spawn(program as string, args, {
    stdio: ['ignore', ...Array<'pipe'>(sandbox ? DESCRIPTORS.info : DESCRIPTORS.channel).fill('pipe')],
    // Set here and not by bubblewrap, whose own variables code could read from /proc.
    env: env as NodeJS.ProcessEnv,
    cwd: sandbox ? '/' : folder.home,
    // A group of its own, to end as one, and which Ctrl-C does not reach while steps drain.
    detached: true,
  })
  const pipes = child.stdio as unknown as (Duplex | null)[]
  // A broken pipe means that the child is gone, which `close` reports.
  for (const pipe of pipes) pipe?.on('error', () => {})
  pipes[DESCRIPTORS.seccomp]?.end(seccompFilter()).resume()
  const closed = new Promise((resolve) => child.on('close', resolve))
  const sandboxPid = readPid(pipes[DESCRIPTORS.info])
  // Also on `exit`, or what the code left running would keep the pipes open.
  const killGroup = (): void => kill(child.pid && -child.pid)
  child.on('exit', killGroup)
  return {
    child,
    channel: pipes[DESCRIPTORS.channel] as Duplex,
    sandboxPid,
    async end() {
      if (child.exitCode === null && child.signalCode === null) killGroup()
      pipes[DESCRIPTORS.channel]?.destroy()
      const timer = setTimeout(() => pipes.map((pipe) => pipe?.destroy()), DRAIN_MS)
      await closed
      clearTimeout(timer)
    },
  }
}

function readPid(info: Duplex | null | undefined): Promise<number | null> {
  return new Promise((resolve) => {
    if (!info) return resolve(null)
    let text = ''
    info.on('close', () => resolve(null))
    info.on('data', (chunk) => {
      text += chunk
      const pid = /"child-pid": *(\d+)\D/.exec(text)?.[1]
      // The pipe stays open: bubblewrap has more to write, and would die of SIGPIPE.
      if (pid) resolve(Number(pid))
    })
  })
}

function kill(pid: number | undefined): void {
  try {
    if (pid) process.kill(pid, 'SIGKILL')
  } catch {
    // It has ended already.
  }
}

import { constants, release } from 'node:os'
import type { JsonObject } from '@/lib/base/json'
import { verbatim } from '@/lib/base/language'
import { crashed, folderLimit, memoryLimit, printLimit, processLimit, recursionLimit } from '../errors'
import { CODE_LIMITS, megabytes } from '../limits'
import type { CodeJob, Host } from '../protocol'
import { type Ending, type LimitErrors, Session } from '../session'
import type { PythonSettings } from '../settings'
import { type Folder, folderBytes } from './folder'
import { launch, type Runtime } from './launch'
import { notPython, sandboxRefused } from './unavailable'
import { type Watched, watch } from './watch'

type Sizes = Pick<Watched, 'memoryBytes' | 'folderBytes' | 'folderWasFull'>

/** Runs one piece of code in a process of its own. */
export async function executePython(
  runtime: Runtime,
  settings: PythonSettings,
  folder: Folder,
  job: CodeJob,
  host: Host,
): Promise<JsonObject> {
  const mostBytes = megabytes(settings.folderMb)
  const isFull = async (): Promise<boolean> => (await folderBytes(folder)) > mostBytes
  const sizes = {
    memoryBytes: megabytes(settings.memoryMb),
    folderBytes: mostBytes,
    folderWasFull: await isFull(),
  }
  const jobLine = describeJob(job, runtime, sizes)
  host.signal.throwIfAborted()

  const { child, channel, sandboxPid, end } = launch(runtime, folder)
  const watching = new AbortController()
  let started = false
  let complaint = ''
  // The code is sent only now, when every process between it and the server is set to die with its parent.
  const session = new Session(channel, host, () => {
    if (started) return
    started = true
    channel.write(jobLine)
    void sandboxPid.then((pid) =>
      watch({ ...sizes, pid, folder, startedAt: performance.now() }, watching.signal, session.stop),
    )
  })
  child.stdout?.setEncoding('utf8').on('data', (text: string) => session.print(text))
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-500)
  })
  child.on('error', (error) => {
    complaint = error.message
  })
  child.on('close', (status, signal) => {
    const how = signal ?? endingOf(status)
    const cause = complaint.trim() || how
    if (started) session.stop(crashed(how))
    else
      session.stop(
        runtime.sandbox ? sandboxRefused(cause) : notPython(runtime.interpreter.executable, verbatim(cause)),
      )
  })

  let ending: Ending
  try {
    ending = await session.ending
  } finally {
    watching.abort()
    await end()
  }
  // Prints have a pipe of their own, and may have been read after the result.
  if (session.printedTooMuch) throw printLimit()
  if (ending.type === 'failed') throw session.explain(ending, limitErrors(sizes))
  if (await isFull()) throw folderLimit(mostBytes)
  return ending.outputs
}

function describeJob(job: CodeJob, { sandbox }: Runtime, sizes: Sizes): string {
  const limits = {
    DATA: sizes.memoryBytes,
    // A full folder must not grow a little with every call.
    FSIZE: sizes.folderWasFull ? 0 : sizes.folderBytes,
    NOFILE: 1024,
    CORE: 0,
    // One more for bubblewrap. Without a sandbox it would count the server's processes too.
    ...(sandbox ? { NPROC: countsTasksPerSandbox() ? CODE_LIMITS.pythonTasks + 1 : 2048 } : {}),
  }
  const { valueLevels: levels, pythonTasks: tasks } = CODE_LIMITS
  return `${JSON.stringify({ ...job, limits, levels, tasks, server: sandbox ? null : process.pid })}\n`
}

/** Before Linux 5.14 the kernel counts all of a user's processes, so the watch has to do the rest. */
function countsTasksPerSandbox(): boolean {
  const [major = 0, minor = 0] = release().split('.').map(Number)
  return major > 5 || (major === 5 && minor >= 14)
}

function limitErrors(sizes: Sizes): LimitErrors {
  return {
    memory: () => memoryLimit(sizes.memoryBytes),
    folder: () => folderLimit(sizes.folderBytes),
    processes: processLimit,
    recursion: ({ message }) =>
      recursionLimit({ en: `${Number(message)} calls`, zh: `${Number(message)} 层` }),
  }
}

/** bubblewrap passes a signal on as 128 plus its number. */
function endingOf(status: number | null): string {
  return (
    Object.entries(constants.signals).find(([, number]) => 128 + number === status)?.[0] ?? `exit ${status}`
  )
}

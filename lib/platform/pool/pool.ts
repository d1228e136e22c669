import { deserialize, serialize } from 'node:v8'
import type { Pool } from 'workerpool'
import { AppError, isAppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { shortened } from '@/lib/base/problems'
import { packageRoot } from '@/lib/platform/config/package-root'

// Processes, not threads: a thread's memory limit gives way to the server's --max-old-space-size.

/** Filled in by `lib/ops/cli/pool-process.ts`, which lists the tasks. */
// biome-ignore lint/suspicious/noEmptyInterface: only an interface can be added to from above
export interface Tasks {}

/** Text up to this length is read at once, which is quicker than starting a process. */
export const SHORT_TEXT = 10_000

const PROCESSES = 3
const IDLE_MS = 15_000
const OUT_OF_MEMORY =
  /heap out of memory|Allocation failed|invalid (table|array) (size|length)|invalid size error|SIGKILL/

interface Running {
  pool: Pool
  tasks: number
  characters: number
  idle?: NodeJS.Timeout
  close(): void
}

// On the global object because the web and worker bundles share one process.
const KEY = Symbol.for('paicha.pool')
const shared = globalThis as { [KEY]?: Running }

/** Runs a task in another process, with a cap on its memory and time. Arguments and result are copied. */
export async function inPool<Name extends keyof Tasks>(
  name: Name,
  args: Parameters<Tasks[Name]>,
  seconds: number = LIMITS.taskSeconds,
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  const { default: workerpool } = await import(/* turbopackIgnore: true */ 'workerpool')
  shared[KEY] ??= open(workerpool.pool)
  const running = shared[KEY]
  const characters = countCharacters(args, 2)
  if (characters > SHORT_TEXT && running.characters + characters > LIMITS.pooledCharacters) throw tooBusy()
  clearTimeout(running.idle)
  running.tasks++
  running.characters += characters
  try {
    const reply: Reply = deserialize(await execute(running.pool, [name, args], seconds))
    if ('value' in reply) return reply.value as never
    const { kind, code, phrase, details } = reply.refusal
    throw new AppError(code, phrase, { kind, details })
  } finally {
    running.characters -= characters
    if (--running.tasks === 0) running.idle = setTimeout(running.close, IDLE_MS).unref()
  }
}

/** Of the arguments that are text, and of texts directly in one, as in an answer. */
function countCharacters(value: unknown, levels: number): number {
  if (typeof value === 'string') return value.length
  if (levels === 0 || typeof value !== 'object' || !value || ArrayBuffer.isView(value)) return 0
  return Object.values(value).reduce((sum: number, each) => sum + countCharacters(each, levels - 1), 0)
}

/** Lets a script end without waiting for the processes to be idle long enough. */
export function closePool(): void {
  shared[KEY]?.close()
}

function open(create: (script: string, options: object) => Pool): Running {
  const [root, isBuilt] = [packageRoot(), process.env.NODE_ENV === 'production']
  const ending = new AbortController()
  const pool = create(`${root}/${isBuilt ? 'dist/pool-process.js' : 'lib/ops/cli/pool-process.ts'}`, {
    workerType: 'process',
    maxWorkers: PROCESSES,
    emitStdStreams: true,
    forkOpts: {
      cwd: root,
      execArgv: [
        `--max-old-space-size=${LIMITS.taskHeapBytes / 1024 ** 2}`,
        ...(isBuilt ? [] : ['--import=tsx']),
      ],
      serialization: 'advanced',
      // Ctrl-C is for the server, which ends these when it exits.
      detached: true,
      signal: ending.signal,
    },
  })
  const running: Running = {
    pool,
    tasks: 0,
    characters: 0,
    close() {
      if (shared[KEY] === running) shared[KEY] = undefined
      process.off('exit', running.close)
      ending.abort()
    },
  }
  process.on('exit', running.close)
  return running
}

async function execute(pool: Pool, params: unknown[], seconds: number): Promise<Uint8Array> {
  let printed = ''
  const on = ({ stderr = '' }): void => {
    printed = (printed + stderr).slice(-8_000)
  }
  try {
    // The time counts from the task's start, not from its place in the queue.
    return await pool.exec('task', params, { on }).timeout(seconds * 1000)
  } catch (cause) {
    const { name, message } = cause as Error
    if (name === 'TimeoutError') throw tooSlow(seconds)
    // It had died while it was idle, so it never saw this task.
    if (message === 'Worker is terminated') return execute(pool, params, seconds)
    if (!message.startsWith('Workerpool')) throw cause
    // After a crash, workerpool starts no waiting task until it is given another.
    pool.exec('methods').catch(() => {})
    if (OUT_OF_MEMORY.test(printed + message)) throw tooMuchMemory(formatBytes(LIMITS.taskHeapBytes))
    throw new Error(`${message}${printed}`)
  }
}

function tooSlow(seconds: number): AppError {
  return new AppError('too-slow', {
    en: `That takes longer than the limit of ${seconds} seconds. Split it into smaller parts.`,
    zh: `处理时间超过 ${seconds} 秒的上限，请拆分后重试。`,
  })
}

function tooBusy(): AppError {
  return new AppError('too-busy', {
    en: 'The server is reading other long texts. Nothing was stored; send this again in a moment.',
    zh: '服务器正在读取其他较长的文本。本次内容未保存，请稍后重新提交。',
  })
}

export type Reply = { value: unknown } | { refusal: Pick<AppError, 'kind' | 'code' | 'phrase' | 'details'> }

/** What a task sends back. The server must have room for it, and an error would lose its class on the way. */
export async function serializeReply(work: () => Promise<unknown>): Promise<Uint8Array> {
  try {
    const bytes = serialize({ value: await work() } satisfies Reply)
    if (bytes.length > LIMITS.uploadBytes) throw tooMuchMemory(formatBytes(LIMITS.uploadBytes))
    return bytes
  } catch (error) {
    if (!isAppError(error)) throw error
    const { kind, code, phrase, details } = error
    return serialize({ refusal: { kind, code, phrase: shortened(phrase), details } } satisfies Reply)
  }
}

function tooMuchMemory(limit: string): AppError {
  return new AppError('too-much-memory', {
    en: `That needs more memory than the limit of ${limit}. Split it into smaller parts.`,
    zh: `所需内存超过 ${limit} 的上限，请拆分后重试。`,
  })
}

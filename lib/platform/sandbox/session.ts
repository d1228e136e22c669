import { createHash } from 'node:crypto'
import type { Duplex } from 'node:stream'
import { AppError, isAppError, messageOf } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { atLine, brokenChannel, callLimit, depthLimit, printLimit, sizeLimit } from './errors'
import { CODE_LIMITS } from './limits'
import { type Call, type ChildMessage, type Failure, type Host, messageReader } from './protocol'

export type Ending = Extract<ChildMessage, { type: 'done' | 'failed' }>

/** The server's side of one piece of code: it serves the child's calls and waits for its last word. */
export class Session {
  /** Rejects when the child has to be stopped. */
  readonly ending: Promise<Ending>
  stop: (reason: unknown) => void = () => {}
  private end: (ending: Ending) => void = () => {}
  private readonly over = new AbortController()
  private readonly callErrors = new Map<number, AppError>()
  private readonly callCounts = new Map<string, number>()
  private calls = 0
  private unanswered = 0
  private printedBytes = 0

  constructor(
    private readonly channel: Duplex,
    private readonly host: Host,
    private readonly onReady: () => void = () => {},
  ) {
    const read = messageReader()
    const onData = (chunk: Buffer): void => {
      try {
        for (const message of read(chunk)) if (!this.over.signal.aborted) this.receive(message)
      } catch (error) {
        this.stop(error)
      }
    }
    const onAbort = (): void => this.stop(host.signal.reason)
    const closing =
      <Value>(settle: (value: Value) => void) =>
      (value: Value): void => {
        channel.off('data', onData)
        host.signal.removeEventListener('abort', onAbort)
        this.over.abort(host.signal.reason)
        settle(value)
      }
    this.ending = new Promise((resolve, reject) => {
      this.end = closing(resolve)
      this.stop = closing(reject)
    })
    channel.on('data', onData)
    host.signal.addEventListener('abort', onAbort)
    if (host.signal.aborted) onAbort()
  }

  get printedTooMuch(): boolean {
    return this.printedBytes > CODE_LIMITS.printBytes
  }

  print(text: string): void {
    if (this.printedTooMuch) return
    const room = CODE_LIMITS.printBytes - this.printedBytes
    this.printedBytes += Buffer.byteLength(text)
    if (!this.printedTooMuch) return void this.host.log(text)
    this.host.log(Buffer.from(text).subarray(0, room).toString())
    this.stop(printLimit())
  }

  /** Logs the traceback, and returns the error for the step. */
  explain(failure: Failure, limits: LimitErrors): AppError {
    if (Buffer.byteLength(failure.traceback) > CODE_LIMITS.printBytes) return printLimit()
    if (failure.traceback) this.host.log(failure.traceback)
    return atLine(
      this.callErrors.get(failure.callId ?? -1) ?? explainCodeFailure(failure, limits),
      failure.line,
    )
  }

  private receive(message: ChildMessage): void {
    if (message.type === 'ready') this.onReady()
    else if (message.type === 'print') this.print(message.text)
    else if (message.type !== 'call') this.end(message)
    else {
      if (++this.calls > CODE_LIMITS.hostCalls) throw callLimit()
      // A thread waits for its reply, so honest code never has more under way than it has threads.
      if (++this.unanswered > 2 * CODE_LIMITS.pythonTasks) throw brokenChannel()
      void this.reply(message).then((line) => {
        if (!this.over.signal.aborted) this.channel.write(`${line}\n`, () => this.unanswered--)
      })
    }
  }

  private async reply(call: Call): Promise<string> {
    const { id, method, name, args } = call
    try {
      const value = await this.host.call({
        method,
        name,
        args,
        key: this.keyOf(call),
        signal: this.over.signal,
      })
      const line = JSON.stringify({ id, value: value ?? null })
      if (Buffer.byteLength(line) > LIMITS.stepOutputBytes) throw sizeLimit()
      return line
    } catch (cause) {
      const error = isAppError(cause) ? cause : new AppError('tool-failed', messageOf(cause))
      // Only the latest are kept: an error may quote arguments of any size.
      if (this.callErrors.size >= CODE_LIMITS.pythonTasks) {
        this.callErrors.delete(this.callErrors.keys().next().value as number)
      }
      this.callErrors.set(id, error)
      return JSON.stringify({ id, error: { code: error.code, message: error.message } })
    }
  }

  /** Threads race, so a bare count could give one call's key to another when the step is repeated. */
  private keyOf({ threaded, method, name, args }: Call): string {
    const content = threaded ? JSON.stringify([method, name, args]) : ''
    const series = content && `${createHash('sha256').update(content).digest('hex').slice(0, 16)}-`
    const count = (this.callCounts.get(series) ?? 0) + 1
    this.callCounts.set(series, count)
    return `${series}${count}`
  }
}

/** The limits whose size depends on the language. */
export type LimitErrors = Partial<Record<Failure['fault'], (failure: Failure) => AppError>>

const LONGEST_QUOTE = 2000

/** The child's report as an error, still without its line. */
function explainCodeFailure(failure: Failure, limits: LimitErrors): AppError {
  const limit = limits[failure.fault]
  if (limit) return limit(failure)
  const [message, path] = [quote(failure.message), quote(failure.path)]
  switch (failure.fault) {
    case 'depth':
      return depthLimit()
    case 'syntax':
      return new AppError('syntax-error', verbatim(message))
    case 'not-json':
      return new AppError('code-bad-outputs', {
        en: `${path} cannot be stored as JSON (${message}). Convert it first, for example to text or a list.`,
        zh: `${path} 无法存为 JSON（${message}）。请先转换，例如转为文本或列表。`,
      })
    case 'not-object':
      return new AppError('code-bad-outputs', {
        en: `“outputs” must hold keys and values, but is of type ${message}.`,
        zh: `“outputs”须为键值对象，实际类型为 ${message}。`,
      })
    case 'returned':
      return new AppError('code-bad-outputs', {
        en: 'The code returned an object, which would be lost. Write outputs = { … } instead.',
        zh: '代码返回的对象不会被保留，请改写为 outputs = { … }。',
      })
    case 'never-settles':
      return new AppError('code-error', {
        en: 'The code awaits a promise that nothing can settle.',
        zh: '代码在等待一个永远不会完成的 Promise。',
      })
    default:
      return new AppError('code-error', verbatim(message))
  }
}

/** Fit for a text column. The log has the whole message. */
function quote(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text
  return short.toWellFormed().replaceAll('\0', '\\0')
}

import { AppError } from '@/lib/base/errors'
import { verbatim } from '@/lib/base/language'
import { depthLimit } from './errors'
import type { Failure } from './protocol'

/** The limits whose size depends on the language. */
export type LimitErrors = Partial<Record<Failure['fault'], (failure: Failure) => AppError>>

const LONGEST_QUOTE = 2000

/** The child's report as an error, still without its line. */
export function errorOf(failure: Failure, limits: LimitErrors): AppError {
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

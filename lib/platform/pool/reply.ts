import { serialize } from 'node:v8'
import { AppError, isAppError } from '@/lib/base/errors'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import { shortened } from '@/lib/base/problems'

export type Reply = { value: unknown } | { refusal: Pick<AppError, 'kind' | 'code' | 'phrase' | 'details'> }

/** What a task sends back. The server must have room for it, and an error would lose its class on the way. */
export async function replyOf(work: () => Promise<unknown>): Promise<Uint8Array> {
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

export function tooMuchMemory(limit: string): AppError {
  return new AppError('too-much-memory', {
    en: `That needs more memory than the limit of ${limit}. Split it into smaller parts.`,
    zh: `所需内存超过 ${limit} 的上限，请拆分后重试。`,
  })
}

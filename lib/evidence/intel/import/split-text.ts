import { AppError } from '@/lib/base/errors'
import { formatBytes } from '@/lib/base/limits'

/** Cuts a stream before each match of `start`. */
export async function* splitBefore(
  chunks: AsyncIterable<string> | string[],
  start: RegExp,
  maxLength: number,
): AsyncGenerator<string> {
  const boundary = new RegExp(`(?=${start.source})`)
  let rest = ''
  for await (const chunk of chunks) {
    const parts = (rest + chunk).split(boundary)
    rest = parts.pop() ?? ''
    yield* parts
    if (rest.length > maxLength) throw recordTooLarge(maxLength)
  }
  yield rest
}

function recordTooLarge(maxLength: number): AppError {
  const limit = formatBytes(maxLength)
  return new AppError('value-too-large', {
    en: `A record is larger than ${limit}, the limit for this format. The rest was not read.`,
    zh: `单条记录超过该格式 ${limit} 的上限，其余内容未读取。`,
  })
}

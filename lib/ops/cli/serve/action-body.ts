import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import type { ErrorCode } from '@/lib/base/error-codes'
import { tooManyValues } from '@/lib/base/json-size'
import type { Phrase } from '@/lib/base/language'
import { formatBytes, LIMITS } from '@/lib/base/limits'

/** Too short to hold a million values. */
const UNCOUNTED_BYTES = LIMITS.jsonValues
const TOO_LONG: Phrase = {
  en: `That is over the limit of ${formatBytes(LIMITS.actionBytes)}.`,
  zh: `超过 ${formatBytes(LIMITS.actionBytes)} 的上限。`,
}
const [COMMA, BRACKET, BRACE] = Buffer.from(',[{')

/** Next.js parses a server action's body before anyone is known to be signed in, so it is counted here first. */
export function withCountedActionBody(listener: RequestListener): RequestListener {
  return (request, response) => {
    const { method, url = '', headers } = request
    const isShort = Number(headers['content-length']) <= UNCOUNTED_BYTES
    const isRoute = /^\/api\/v1\/[^.\\%]*(\?|$)/.test(url)
    if (method !== 'POST' || isShort || isRoute) return listener(request, response)
    count(request, (excess) => (excess ? refuse(response, excess) : listener(request, response)))
  }
}

/** Reads the whole body, and puts it back unless it is over a limit. */
function count(request: IncomingMessage, done: (excess: Phrase | null) => void): void {
  const chunks: Buffer[] = []
  let [bytes, values] = [0, 0]
  let excess: Phrase | null = null
  request.on('readable', function take() {
    for (let chunk: Buffer | null = request.read(); chunk; chunk = request.read()) {
      if (excess) continue
      chunks.push(chunk)
      bytes += chunk.length
      for (const byte of chunk) if (byte === COMMA || byte === BRACKET || byte === BRACE) values++
      if (bytes > LIMITS.actionBytes) excess = TOO_LONG
      else if (values > LIMITS.jsonValues) excess = tooManyValues('The request', LIMITS.jsonValues).phrase
    }
    if (!request.complete) return
    request.off('readable', take)
    if (!excess) request.unshift(Buffer.concat(chunks))
    done(excess)
  })
}

/** Next.js hands the page a refusal's text only with exactly this type. */
function refuse(response: ServerResponse, phrase: Phrase): void {
  response.writeHead(413, { 'content-type': 'text/plain' })
  response.end(
    JSON.stringify({
      error: { code: 'too-large' satisfies ErrorCode, message: phrase.en, messageI18n: phrase },
    }),
  )
}

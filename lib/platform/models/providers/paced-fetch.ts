import { isAppError } from '@/lib/base/errors'
import { pacer } from '@/lib/platform/outbound/pacer'
import { rateLimited, refusedAsTooLong } from '../errors'
import type { OpenModel } from '../models'
import { fetchProvider, quoteProvider, statusError } from './http'

export interface Exchange {
  model: OpenModel
  estimate: number
  signal: AbortSignal
  onRequest(): void
  onBytes(): void
}

/** Enough for the spacing to go from 500 ms to 8 s. */
const MOST_RETRIES = 5
const LONGEST_WAIT_MS = 120_000
/** Anthropic's “overloaded”, which also means “slow down”. */
const BUSY = [429, 529]
/** Waiting does not help an account that has run out of money. */
const NO_CREDIT = /insufficient[_ ](quota|balance)|余额不足/i
const TOO_LONG =
  /context[_ ](length|window|size|limit)|(prompt|input)( is| was)? too long|maximum (model|context|prompt) length|max_model_len|range of input length|(model|input) token limit|too many (input )?tokens|exceeds max length|(prompt|输入|上下文).{0,8}(超长|过长|超过|超出)/i

/** The `fetch` that the SDK gets: it waits its turn, tries again after a 429, and turns a refusal into an AppError. */
export function pacedFetch({ model, estimate, signal, onRequest, onBytes }: Exchange): typeof fetch {
  const lane = `model ${model.baseUrl} ${model.model}`
  return async (url, init) => {
    const headers = new Headers(init?.headers)
    if (!model.apiKey) headers.delete('x-api-key')
    let said = ''
    for (let retries = 0; ; retries++) {
      await pacer()
        .wait(lane, { signal, maxWaitMs: LONGEST_WAIT_MS })
        .catch((error: unknown) => {
          throw isAppError(error) && !signal.aborted ? rateLimited(model, said, error.phrase) : error
        })
      onRequest()
      const response = await fetchProvider(model, url, { ...init, headers, signal }, onBytes)
      const { status } = response
      if (response.ok) {
        pacer().succeeded(lane)
        return response
      }
      const body = await response.text().catch(() => '')
      said = quoteProvider(model, body)
      if (BUSY.includes(status)) {
        const retryAfter = response.headers.get('retry-after')
        pacer().throttled(lane, retryAfter)
        // DashScope uses `insufficient_quota` for its limit of tokens a minute, and then says so.
        const hopeless = NO_CREDIT.test(body) && !retryAfter && !/token-limit|allocated quota/i.test(body)
        if (retries < MOST_RETRIES && !hopeless) continue
      } else if (status === 413 || (status >= 400 && status !== 401 && TOO_LONG.test(body))) {
        throw refusedAsTooLong(model, estimate, said || `status ${status}`)
      }
      throw statusError(model, status, said)
    }
  }
}

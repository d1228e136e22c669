import type { RequestListener } from 'node:http'
import type { ErrorCode } from '@/lib/base/error-codes'
import { pathOf } from './routes'

/** Next.js answers 500 to a path that it cannot decode, which a monitor would count as the server's fault. */
export function withDecodablePath(listener: RequestListener): RequestListener {
  return (request, response) => {
    try {
      decodeURIComponent(pathOf(request))
    } catch {
      const error = {
        code: 'invalid-url' satisfies ErrorCode,
        message: 'The address is not valid percent-encoded UTF-8.',
      }
      response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
      return
    }
    listener(request, response)
  }
}

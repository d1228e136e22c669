import type { RequestListener } from 'node:http'
import { CLIENT_HEADER, clientAddress, type Range } from '@/lib/platform/accounts/client-address'

/** Next.js shows no socket to an action, and passes on an X-Forwarded-For that anyone can write. */
export function withClientAddress(listener: RequestListener, proxies: Range[]): RequestListener {
  return (request, response) => {
    const forwardedFor = String(request.headers['x-forwarded-for'] ?? '')
    request.headers[CLIENT_HEADER] = clientAddress(request.socket.remoteAddress ?? '', forwardedFor, proxies)
    listener(request, response)
  }
}

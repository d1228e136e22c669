import type { RequestListener } from 'node:http'

/**
 * Next.js refuses a server action whose Origin is not its host, and many proxies replace the Host header.
 * The address in PAICHA_URL is this site, whatever the proxy says.
 */
export function withPublicHost(listener: RequestListener, url: URL | null): RequestListener {
  return (request, response) => {
    if (url && request.headers.origin === url.origin) request.headers['x-forwarded-host'] = url.host
    listener(request, response)
  }
}

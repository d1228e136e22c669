import { randomUUID } from 'node:crypto'
import type { RequestListener } from 'node:http'
import type { ErrorCode } from '@/lib/base/error-codes'
import { countRequest } from '@/lib/ops/metrics/requests'
import { CLIENT_HEADER, clientAddress, trustedProxies } from '@/lib/platform/accounts/client-address'
import type { Environment } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'
import { packageRoot } from '@/lib/platform/config/package-root'
import { withCountedActionBody } from './action-body'
import { appRoutes } from './app-routes'
import { ASSETS, pathOf, type RouteOf, routeMatcher } from './routes'
import { withSecurityHeaders } from './security-headers'

export type Front = (listener: RequestListener) => RequestListener

/** What every request passes through, whichever listener answers it. */
export function front({ url }: Environment, dev: boolean): Front {
  const proxies = trustedProxies()
  const routeOf = routeMatcher(appRoutes(packageRoot(), dev))
  return (listener) => {
    const checked = withDecodablePath(withCountedActionBody(listener))
    const recorded = withRequestRecord(withSecurityHeaders(checked, { url, dev }), routeOf)
    return (request, response) => {
      const { headers, socket } = request
      // Next.js shows no socket to an action, and passes on an X-Forwarded-For that anyone can write.
      const forwardedFor = String(headers['x-forwarded-for'] ?? '')
      headers[CLIENT_HEADER] = clientAddress(socket.remoteAddress ?? '', forwardedFor, proxies)
      // Next.js refuses a server action whose Origin is not its host, and many proxies replace the Host header.
      if (url && headers.origin === url.origin) headers['x-forwarded-host'] = url.host
      recorded(request, response)
    }
  }
}

/** Next.js answers 500 to a path that it cannot decode, which a monitor would count as the server's fault. */
function withDecodablePath(listener: RequestListener): RequestListener {
  return (request, response) => {
    try {
      decodeURIComponent(pathOf(request))
    } catch {
      const message = 'The address is not valid percent-encoded UTF-8.'
      const error = { code: 'invalid-url' satisfies ErrorCode, message }
      return response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
    }
    return listener(request, response)
  }
}

/** As nginx has it. */
const CLIENT_LEFT = 499

/** Monitors and open pages ask for these all day. */
const ROUTINE = new Set([
  ASSETS,
  '/icon.svg',
  '/api/health',
  '/api/metrics',
  '/api/v1/runs/[id]/progress',
  '/api/v1/workflows/[id]/changes',
])

/** Logs and counts each request by its route's pattern. Its address may hold a link's token or a setup code. */
function withRequestRecord(listener: RequestListener, routeOf: RouteOf): RequestListener {
  return (request, response) => {
    const started = performance.now()
    const requestId = randomUUID()
    const route = routeOf(pathOf(request))
    const { method = '' } = request
    const client = request.headers[CLIENT_HEADER]
    response.setHeader('x-request-id', requestId)
    response.once('close', () => {
      const milliseconds = performance.now() - started
      const status = response.headersSent ? response.statusCode : CLIENT_LEFT
      countRequest({ method, route, status, seconds: milliseconds / 1000 })
      const level = status >= 500 ? 'warn' : status < 400 && ROUTINE.has(route) ? 'debug' : 'info'
      const durationMs = Math.round(milliseconds * 10) / 10
      log[level]('Request', { method, route, status, durationMs, requestId, client })
    })
    listener(request, response)
  }
}

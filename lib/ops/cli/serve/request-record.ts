import { randomUUID } from 'node:crypto'
import type { RequestListener } from 'node:http'
import { countRequest } from '@/lib/ops/metrics/requests'
import { CLIENT_HEADER } from '@/lib/platform/accounts/client-address'
import { log } from '@/lib/platform/config/log'
import { ASSETS, pathOf, type RouteOf } from './routes'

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
export function withRequestRecord(listener: RequestListener, routeOf: RouteOf): RequestListener {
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

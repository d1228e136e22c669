import type { IncomingMessage, RequestListener } from 'node:http'
import type { ErrorCode } from '@/lib/base/error-codes'
import { healthReply, metricsReply } from '@/lib/ops/metrics/probes'
import { log } from '@/lib/platform/config/log'
import { pathOf } from './routes'

/** All that a worker serves, on `PAICHA_WORKER_PORT`. */
export const workerProbes: RequestListener = async (request, response) => {
  try {
    const reply = await replyTo(request)
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text())
  } catch (error) {
    log.error('A request failed', { error })
    response.destroy()
  }
}

async function replyTo(request: IncomingMessage): Promise<Response> {
  const path = request.method === 'GET' || request.method === 'HEAD' ? pathOf(request) : null
  if (path === '/api/health') return healthReply()
  if (path === '/api/metrics') return metricsReply(request.headers.authorization ?? null, 'worker')
  const message = 'A worker serves only GET /api/health and GET /api/metrics.'
  return Response.json({ error: { code: 'not-found' satisfies ErrorCode, message } }, { status: 404 })
}

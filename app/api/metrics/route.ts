import { metricsReply } from '@/lib/ops/metrics/probes'

export const dynamic = 'force-dynamic'

/** A session cookie must not count here. */
export function GET(request: Request): Promise<Response> {
  return metricsReply(request.headers.get('authorization'), 'web')
}

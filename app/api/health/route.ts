import { healthReply } from '@/lib/ops/metrics/probes'

export const dynamic = 'force-dynamic'

export function GET(): Promise<Response> {
  return healthReply()
}

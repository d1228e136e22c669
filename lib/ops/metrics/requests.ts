import { counter, type Family, type Sample } from './family'

const DURATION = 'paicha_http_request_duration_seconds'
const BOUNDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, Number.POSITIVE_INFINITY]
const METHODS = new Set(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'])

export interface EndedRequest {
  method: string
  /** One of a fixed set, such as `/runs/[id]`. */
  route: string
  status: number
  seconds: number
}

interface RouteTally {
  /** By method and status, as in `GET 200`. */
  replies: Map<string, number>
  /** For each of `BOUNDS`, the requests that took no longer. */
  within: number[]
  seconds: number
}

// On the global object because the command's bundle counts and the web bundle reports.
const shared = globalThis as { paichaRequests?: Map<string, RouteTally> }

export function countRequest({ method, route, status, seconds }: EndedRequest): void {
  shared.paichaRequests ??= new Map()
  const tally = shared.paichaRequests.get(route) ?? { replies: new Map(), within: [], seconds: 0 }
  const reply = `${METHODS.has(method) ? method : 'other'} ${status}`
  tally.replies.set(reply, (tally.replies.get(reply) ?? 0) + 1)
  tally.within = BOUNDS.map((bound, index) => (tally.within[index] ?? 0) + Number(seconds <= bound))
  tally.seconds += seconds
  shared.paichaRequests.set(route, tally)
}

export function requestFamilies(): Family[] {
  const tallies = [...(shared.paichaRequests ?? [])]
  return [
    counter('paicha_http_requests_total', 'Requests that have ended.', tallies.flatMap(replySamples)),
    {
      name: DURATION,
      help: 'Time from a request to the end of its reply.',
      type: 'histogram',
      values: tallies.flatMap(durationSamples),
    },
  ]
}

function replySamples([route, { replies }]: [string, RouteTally]): Sample[] {
  return [...replies].map(([reply, value]) => {
    const [method = '', status = ''] = reply.split(' ')
    return { value, labels: { method, route, status } }
  })
}

function durationSamples([route, { within, seconds }]: [string, RouteTally]): Sample[] {
  return [
    ...BOUNDS.map((bound, index) => ({
      metricName: `${DURATION}_bucket`,
      value: within[index] ?? 0,
      labels: { route, le: Number.isFinite(bound) ? bound : '+Inf' },
    })),
    { metricName: `${DURATION}_sum`, value: seconds, labels: { route } },
    { metricName: `${DURATION}_count`, value: within.at(-1) ?? 0, labels: { route } },
  ]
}

import { setTimeout as sleep } from 'node:timers/promises'
import { AppError } from '@/lib/base/errors'

export interface Clock {
  now(): number
  /** Rejects once `signal` aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>
}

/** What a service is known to allow, however well it has been answering. */
export interface Pace {
  floorMs?: number
  quota?: { requests: number; windowMs: number }
}

export interface Turn extends Pace {
  signal?: AbortSignal
  /** A turn that is further off than this is refused at once, with `rate-limited`. */
  maxWaitMs?: number
}

interface Lane {
  spacingMs: number
  successes: number
  pausedUntil: number
  /** When the latest requests started, as many as the quota needs. */
  starts: number[]
  queue: symbol[]
}

const FIRST_SPACING_MS = 500
const MAX_SPACING_MS = 8_000
const SUCCESSES_TO_HALVE = 5
const QUEUE_CHECK_MS = 20

const SYSTEM_CLOCK: Clock = {
  now: () => Date.now(),
  // A longer timer would overflow and fire at once.
  sleep: (ms, signal) => sleep(Math.min(ms, 2 ** 31 - 1), undefined, { signal }),
}

/** Spaces out the requests that share a key: not at all until a service objects, then as much as it needs. */
export class Pacer {
  private readonly lanes = new Map<string, Lane>()

  constructor(private readonly clock: Clock = SYSTEM_CLOCK) {}

  /** Resolves when a request may start. Callers go in the order in which they came. */
  async wait(
    key: string,
    { signal, maxWaitMs = Number.POSITIVE_INFINITY, ...pace }: Turn = {},
  ): Promise<void> {
    const [lane, ticket] = [this.lane(key), Symbol()]
    const latest = this.clock.now() + maxWaitMs
    lane.queue.push(ticket)
    try {
      for (;;) {
        signal?.throwIfAborted()
        const [now, ahead] = [this.clock.now(), lane.queue.indexOf(ticket)]
        const next = startOf(lane, pace, now, 0)
        if (ahead === 0 && next <= now) {
          lane.starts = [...lane.starts, now].slice(-(pace.quota?.requests ?? 1))
          return
        }
        const own = startOf(lane, pace, now, ahead)
        if (own > latest) throw tooLong(own - now)
        await this.clock
          .sleep(next > now ? next - now : QUEUE_CHECK_MS, signal)
          .catch((error: unknown) => Promise.reject(signal?.aborted ? signal.reason : error))
      }
    } finally {
      lane.queue.splice(lane.queue.indexOf(ticket), 1)
    }
  }

  /** After a 429. `retryAfter` is the header as it came: seconds, or an HTTP date. */
  throttled(key: string, retryAfter?: string | null): void {
    const [lane, now] = [this.lane(key), this.clock.now()]
    lane.spacingMs = Math.min(Math.max(2 * lane.spacingMs, FIRST_SPACING_MS), MAX_SPACING_MS)
    lane.successes = 0
    const text = retryAfter?.trim() ?? ''
    const asked = /^\d+(\.\d+)?$/.test(text) ? now + 1000 * Number(text) : Date.parse(text)
    lane.pausedUntil = Math.max(lane.pausedUntil, now + lane.spacingMs, asked || 0)
  }

  succeeded(key: string): void {
    const lane = this.lane(key)
    if (++lane.successes < SUCCESSES_TO_HALVE) return
    lane.successes = 0
    lane.spacingMs = lane.spacingMs > FIRST_SPACING_MS ? lane.spacingMs / 2 : 0
  }

  private lane(key: string): Lane {
    const lane = this.lanes.get(key) ?? { spacingMs: 0, successes: 0, pausedUntil: 0, starts: [], queue: [] }
    this.lanes.set(key, lane)
    return lane
  }
}

/** When a caller with `ahead` others before it can start. */
function startOf(lane: Lane, { floorMs = 0, quota }: Pace, now: number, ahead: number): number {
  const starts = [...lane.starts]
  const after = (back: number, ms: number): number => (starts.at(-back) ?? Number.NEGATIVE_INFINITY) + ms
  for (let turn = 0; turn <= ahead; turn++) {
    const spaced = after(1, Math.max(lane.spacingMs, floorMs))
    starts.push(Math.max(now, lane.pausedUntil, spaced, quota ? after(quota.requests, quota.windowMs) : now))
  }
  return starts.at(-1) ?? now
}

function tooLong(waitMs: number): AppError {
  const seconds = Math.ceil(waitMs / 1000)
  const phrase = { en: `The next request is allowed in ${seconds} s.`, zh: `${seconds} 秒后才能再次请求。` }
  return new AppError('rate-limited', phrase, { details: { waitMs } })
}

// On the global object because the web and worker bundles share one process, and so one allowance.
const shared = globalThis as { paichaPacer?: Pacer }

export function pacer(): Pacer {
  shared.paichaPacer ??= new Pacer()
  return shared.paichaPacer
}

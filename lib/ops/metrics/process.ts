import { setTimeout } from 'node:timers/promises'
import { collectDefaultMetrics, Registry } from 'prom-client'
import type { Family } from './family'

const LAG = 'nodejs_eventloop_lag'
const FIRST_SAMPLE_MS = 50

const shared = globalThis as { paichaProcessMetrics?: Promise<Registry> }

/** The usual Node.js metrics. They are measured from the first scrape on, so they cost nothing without one. */
export async function processFamilies(): Promise<Family[]> {
  shared.paichaProcessMetrics ??= startMeasuring()
  const families = (await (await shared.paichaProcessMetrics).getMetricsAsJSON()) as unknown as Family[]
  // Two scrapes in quick succession leave no sample between them, which the library gives as no lag.
  const mean = families.find(({ name }) => name === `${LAG}_mean_seconds`)?.values[0]?.value
  return families.filter(({ name, type }) => {
    // The plain one is 0 at first, and from then on a scrape behind.
    if (name.startsWith(LAG)) return Number.isFinite(mean) && name !== `${LAG}_seconds`
    // Prometheus keeps that ending for counters.
    return type === 'counter' || !name.endsWith('_total')
  })
}

async function startMeasuring(): Promise<Registry> {
  const register = new Registry()
  collectDefaultMetrics({ register })
  await setTimeout(FIRST_SAMPLE_MS)
  return register
}

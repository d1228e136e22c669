import { setTimeout } from 'node:timers/promises'
import { AggregatorRegistry, collectDefaultMetrics, Registry } from 'prom-client'
import type { Family } from './family'
import { requestFamilies } from './requests'

/** This process's metrics and `others`, in Prometheus' text format. */
export async function exposition(others: Family[]): Promise<string> {
  const families = [...others, ...requestFamilies(), ...(await processFamilies())]
  // The library's one way to print metrics that were counted outside it.
  return AggregatorRegistry.aggregate([families.map((each) => ({ ...each, aggregator: 'first' }))]).metrics()
}

const LAG = 'nodejs_eventloop_lag'
const FIRST_SAMPLE_MS = 50

const shared = globalThis as { paichaProcessMetrics?: Promise<Registry> }

/** The usual Node.js metrics. They are measured from the first scrape on, so they cost nothing without one. */
async function processFamilies(): Promise<Family[]> {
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

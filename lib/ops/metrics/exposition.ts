import { AggregatorRegistry } from 'prom-client'
import type { Family } from './family'
import { processFamilies } from './process'
import { requestFamilies } from './requests'

/** This process's metrics and `others`, in Prometheus' text format. */
export async function exposition(others: Family[]): Promise<string> {
  const families = [...others, ...requestFamilies(), ...(await processFamilies())]
  // The library's one way to print metrics that were counted outside it.
  return AggregatorRegistry.aggregate([families.map((each) => ({ ...each, aggregator: 'first' }))]).metrics()
}

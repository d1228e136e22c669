export interface Sample {
  value: number
  labels: Record<string, string | number>
  /** For a histogram's `_bucket`, `_sum` and `_count`. */
  metricName?: string
}

/** A metric in prom-client's JSON form, which can be made without loading the library. */
export interface Family {
  name: string
  help: string
  type: 'counter' | 'gauge' | 'histogram'
  values: Sample[]
}

export function gauge(name: string, help: string, value: number | Sample[]): Family {
  return { name, help, type: 'gauge', values: typeof value === 'number' ? [{ value, labels: {} }] : value }
}

export function counter(name: string, help: string, values: Sample[]): Family {
  return { name, help, type: 'counter', values }
}

export function samplesBy(label: string, values: Record<string, number>): Sample[] {
  return Object.entries(values).map(([name, value]) => ({ value, labels: { [label]: name } }))
}

import type { JsonObject } from '@/lib/base/json'

export interface HostCall {
  method: 'tool' | 'llm'
  /** The tool's name; empty for a model. */
  name: string
  args: JsonObject
  /** Tells this call from the step's others, and is the same when the step is repeated. */
  key: string
  /** Aborts when the step ends, however it ends. */
  signal: AbortSignal
}

/** All that code can reach outside its sandbox. */
export interface Host {
  signal: AbortSignal
  log(text: string): void
  call(call: HostCall): Promise<unknown>
}

export interface CodeJob {
  code: string
  inputs: JsonObject
}

import { z } from 'zod'
import { isObject, type JsonObject } from '@/lib/base/json'
import { LIMITS } from '@/lib/base/limits'
import { packageRoot } from '@/lib/platform/config/package-root'
import { brokenChannel, depthLimit, sizeLimit } from './errors'
import { CODE_LIMITS } from './limits'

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

// Not `z.record`, which copies and would drop a key named `__proto__`.
const object = z.custom<JsonObject>(isObject)

const callSchema = z.object({
  type: z.literal('call'),
  id: z.int(),
  method: z.enum(['tool', 'llm']),
  name: z.string(),
  args: object,
  /** Made off the main thread, so its place among the calls may differ on a repeat. */
  threaded: z.boolean().optional(),
})

const failureSchema = z.object({
  type: z.literal('failed'),
  fault: z.enum([
    'error',
    'syntax',
    'not-json',
    'not-object',
    'returned',
    'never-settles',
    'memory',
    'recursion',
    'processes',
    'folder',
    'depth',
  ]),
  message: z.string().default(''),
  line: z.int().positive().nullish(),
  /** Where in `outputs` the value is that JSON cannot hold. */
  path: z.string().default(''),
  /** The call whose error the code did not catch. */
  callId: z.int().nullish(),
  traceback: z.string().default(''),
  reusable: z.boolean().optional(),
})

const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('print'), text: z.string() }),
  z.object({ type: z.literal('done'), outputs: object, reusable: z.boolean().optional() }),
  callSchema,
  failureSchema,
])

/** What a child may send, as one line of JSON each. None of it is trusted. */
export type ChildMessage = z.output<typeof messageSchema>
export type Call = z.output<typeof callSchema>
export type Failure = z.output<typeof failureSchema>

const NEWLINE = 10
const ENVELOPE_BYTES = 1024

/** Returns a function that takes the channel's chunks and yields the messages that they complete. */
export function messageReader(): (chunk: Buffer) => Generator<ChildMessage> {
  let parts: Buffer[] = []
  let bytes = 0
  return function* read(chunk) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start)
      const part = chunk.subarray(start, end < 0 ? undefined : end)
      parts.push(part)
      bytes += part.length
      if (bytes > LIMITS.stepOutputBytes + ENVELOPE_BYTES) throw sizeLimit()
      if (end < 0) return
      const line = Buffer.concat(parts).toString()
      parts = []
      bytes = 0
      start = end + 1
      yield parseMessage(line)
    }
  }
}

function parseMessage(line: string): ChildMessage {
  let message: ChildMessage
  try {
    message = messageSchema.parse(JSON.parse(line))
  } catch {
    throw brokenChannel()
  }
  if (message.type === 'done') checkValue(message.outputs, 1)
  if (message.type === 'call') checkValue(message.args, 1)
  return message
}

function checkValue(value: unknown, level: number): void {
  if (typeof value === 'number' && !Number.isFinite(value)) throw brokenChannel()
  if (typeof value !== 'object' || value === null) return
  if (level > CODE_LIMITS.valueLevels) throw depthLimit()
  for (const item of Object.values(value)) checkValue(item, level + 1)
}

/** The children's scripts are shipped as they are and never bundled. */
export function childPath(name: string): string {
  return `${packageRoot()}/lib/platform/sandbox/child/${name}`
}

import type { z } from 'zod'
import type { Phrase } from '@/lib/base/language'

export interface ToolContext {
  runId: string
  workflowId: string
  /** The same on every repeat of a step. Work is at-least-once, so an outside effect must use it. */
  idempotencyKey: string
  /** Aborts on a time-out, and when the run ends. */
  signal: AbortSignal
}

export interface Tool<Args extends z.ZodObject = z.ZodObject> {
  name: string
  description: Phrase
  /** A tool is handed the whole payload, and takes what its schema names. */
  args: Args
  /** The parts of its result, as dotted paths, each with its values if they are few. For completion and checks. */
  outputs?: Record<string, readonly string[] | null>
  run(args: z.output<Args>, context: ToolContext): Promise<unknown> | unknown
}

export function defineTool<Args extends z.ZodObject>(tool: Tool<Args>): Tool {
  return tool
}

/** For `outputs`: parts that can hold any value. */
export function parts(...paths: string[]): Record<string, null> {
  return Object.fromEntries(paths.map((path) => [path, null]))
}

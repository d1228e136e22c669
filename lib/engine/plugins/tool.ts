import type { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Role } from '@/lib/platform/accounts/roles'

export interface ToolContext {
  runId: string
  workflowId: string
  /** The same on every repeat of a step. Work is at-least-once, so an outside effect must use it. */
  idempotencyKey: string
  /** Aborts on a time-out, and when the run ends. */
  signal: AbortSignal
  /** For a tool that a person calls directly. A workflow has `WORKFLOW_ROLE`. */
  role?: Role
}

/** All that a tool needs if it works outside a run too. */
export type CallContext = Pick<ToolContext, 'idempotencyKey' | 'signal'>

/** Any editor can change a workflow, so it may use what an editor may, whoever starts it. */
export const WORKFLOW_ROLE: Role = 'editor'

export interface Tool<Args extends z.ZodObject = z.ZodObject> {
  name: string
  description: Phrase
  /** A tool is handed the whole payload, and takes what its schema names. */
  args: Args
  /** In place of `args`, for a tool that another system describes. */
  schema?: JsonObject
  /** The least role that may use it. Without one, any. */
  role?: Role
  /** The parts of its result, as dotted paths, each with its values if they are few. For completion and checks. */
  outputs?: Record<string, readonly string[] | null>
  run(args: z.output<Args>, context: ToolContext): Promise<unknown> | unknown
}

export type CallTool = (name: string, args: JsonObject, context: ToolContext) => Promise<unknown>

export function defineTool<Args extends z.ZodObject>(tool: Tool<Args>): Tool {
  return tool
}

export function invalidArguments(tool: string, causes: string): AppError {
  return new AppError('invalid-arguments', {
    en: `The tool “${tool}” cannot use its arguments. ${causes}`,
    zh: `工具“${tool}”的参数有误。${causes}`,
  })
}

/** For `outputs`: parts that can hold any value. */
export function parts(...paths: string[]): Record<string, null> {
  return Object.fromEntries(paths.map((path) => [path, null]))
}

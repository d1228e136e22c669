import { createHash } from 'node:crypto'
import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { invalidArguments } from '@/lib/engine/plugins/tool'
import { type Actor, type Role, requireRole } from '@/lib/platform/accounts/roles'

export interface AgentContext {
  actor: Actor
  signal: AbortSignal
  /** The same when a call is repeated, which then edits or starts nothing twice. */
  idempotencyKey: string
  /** Put before links, for a caller that is not one of our pages. */
  origin?: string
}

/** What the assistant and the MCP server offer to a model. */
export interface AgentTool {
  name: string
  description: string
  schema: JsonObject
  role: Role
  readOnly: boolean
  /** It may overwrite or remove something. */
  destructive?: boolean
  /** It may reach another system. */
  openWorld?: boolean
  run(args: unknown, context: AgentContext): Promise<unknown>
}

interface Declaration<Args extends z.ZodObject> extends Omit<AgentTool, 'schema' | 'run'> {
  args: Args
  /** Gets the arguments as they were sent: the parser's copy would reorder the keys of a node. */
  run(args: z.input<Args>, context: AgentContext): Promise<unknown>
}

export function defineAgentTool<Args extends z.ZodObject>({
  args,
  run,
  ...tool
}: Declaration<Args>): AgentTool {
  // A misspelt member must not be dropped in silence.
  const strict = args.strict()
  let schema: JsonObject | undefined
  return {
    ...tool,
    get schema() {
      schema ??= schemaForModel(strict)
      return schema
    },
    async run(given, context) {
      requireRole(context.actor, tool.role)
      try {
        parseWith(strict, given)
      } catch (error) {
        if (!isAppError(error)) throw error
        throw invalidArguments(tool.name, error.message)
      }
      return run(given as z.input<Args>, context)
    },
  }
}

/** Without what costs tokens and tells nothing, and without the patterns that some providers refuse. */
export function schemaForModel(schema: z.ZodType): JsonObject {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      delete jsonSchema.pattern
      delete jsonSchema.propertyNames
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
    },
  })
  return rest
}

/** With the user and the arguments in it, since providers reuse the ids of calls. */
export function keyOfCall({ actor, idempotencyKey }: AgentContext, args: unknown): string {
  return `agent:${createHash('sha256')
    .update(JSON.stringify([actor.id, idempotencyKey, args]))
    .digest('hex')}`
}

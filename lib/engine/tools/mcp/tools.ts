import { z } from 'zod'
import { isAppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { verbatim } from '@/lib/base/language'
import { type CallContext, parts, type Tool } from '@/lib/engine/plugins/tool'
import type { Role } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import type { McpServer } from '@/lib/platform/db/generated/client'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { checkArguments, onlyNamed } from './arguments'
import type { McpResult } from './client'
import { type ListedTool, storedServer } from './columns'
import { endpointOf } from './servers'

export interface McpTool extends Tool {
  role: Role
  schema: JsonObject
  hints: ListedTool['hints']
  /** Sends exactly these arguments, where `run` picks them from a payload. */
  send(args: JsonObject, context: CallContext): Promise<McpResult>
}

const ANY_OBJECT = z.looseObject({})

/** From the stored lists, so that a dead server slows and hides nothing. */
export async function mcpTools(): Promise<McpTool[]> {
  return (await db().mcpServer.findMany({ orderBy: { name: 'asc' } })).flatMap(toolsOf)
}

export async function findMcpTool(name: string): Promise<McpTool | undefined> {
  const server = /^mcp\.([^.]+)\./.exec(name)?.[1]
  const row = server && (await db().mcpServer.findUnique({ where: { name: lookupKey(server) } }))
  return row ? toolsOf(row).find((tool) => tool.name === name) : undefined
}

function toolsOf(server: McpServer): McpTool[] {
  const usable = (storedServer.tools.readOrSkip(server.toolsJson) ?? []).filter(({ unusable }) => !unusable)
  return usable.map(({ name: remote, description, schema, hints }) => {
    const name = lookupKey(`mcp.${server.name}.${remote}`)
    const send: McpTool['send'] = async (args, context) => {
      await checkArguments(name, schema, args)
      const { callRemoteTool } = await import('./client')
      const mask = await storedMask()
      return callRemoteTool(endpointOf(server), remote, args, context).then(
        (result) => mask.json(result) as McpResult,
        (error: unknown) => Promise.reject(isAppError(error) ? mask.error(error) : error),
      )
    }
    return {
      ...{ name, schema, hints, send },
      description: verbatim(description),
      role: server.role as Role,
      args: ANY_OBJECT,
      outputs: parts('text', 'data', 'files'),
      run: (payload, context) => send(onlyNamed(schema, payload), context),
    }
  })
}

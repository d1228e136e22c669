import { isObject } from '@/lib/base/json'
import { invalidArguments } from '@/lib/engine/plugins/tool'
import { refuseUnnamed } from '@/lib/engine/tools/mcp/arguments'
import type { McpTool } from '@/lib/engine/tools/mcp/tools'
import { requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { AgentTool } from './agent-tool'
import { bounded } from './compact'

const LONGEST_RESULT = 50_000

/** A tool of an MCP server, for a model. What it does is as its server declares, or else the worst. */
export function asAgentTool({ name, description, schema, role, hints, send }: McpTool): AgentTool {
  const readOnly = hints.readOnlyHint === true
  return {
    ...{ name, schema, role, readOnly },
    description: description.en,
    destructive: !readOnly && hints.destructiveHint !== false,
    openWorld: true,
    async run(args, { actor, signal, idempotencyKey }) {
      requireRole(actor, role)
      if (!isObject(args)) throw invalidArguments(name, 'They must be a JSON object.')
      refuseUnnamed(name, schema, args)
      await audit(db(), actor, 'tool.called', name)
      const { text, data, files } = await send(args, { signal, idempotencyKey })
      const isRepeat = data !== null && text.replace(/\s/g, '') === JSON.stringify(data).replace(/\s/g, '')
      return {
        ...(!isRepeat && { text: bounded(text, LONGEST_RESULT) }),
        ...(data !== null && { data: bounded(data, LONGEST_RESULT) }),
        ...(files.length > 0 && { filesNotShown: files.map(({ base64: _content, ...file }) => file) }),
        ...(!text &&
          data === null &&
          files.length === 0 && { note: 'The tool returned nothing, which proves nothing.' }),
      }
    },
  }
}

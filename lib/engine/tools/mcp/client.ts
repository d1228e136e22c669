import {
  CallToolResultSchema,
  type ContentBlock,
  ListToolsResultSchema,
} from '@modelcontextprotocol/sdk/types.js'
import { AppError } from '@/lib/base/errors'
import { isObject, type JsonObject, jsonEqual } from '@/lib/base/json'
import type { CallContext } from '@/lib/engine/plugins/tool'
import { responseValue } from '@/lib/platform/outbound/response-body'
import type { ListedTool } from './columns'
import { masksOf } from './connection'
import { type Endpoint, withSession } from './session'

export interface McpResult {
  text: string
  /** The structured result, or else the text parsed, if it is a JSON object or list. */
  data: unknown
  files: { uri?: string; mimeType?: string; base64?: string }[]
}

const MOST_TOOLS = 1_000

export function listRemoteTools(server: Endpoint): Promise<ListedTool[]> {
  return withSession(server, undefined, async (client, options) => {
    if (!client.getServerCapabilities()?.tools) return []
    const tools = new Map<string, ListedTool>()
    let cursor: string | undefined
    do {
      // Not `listTools`, which fails the whole list for one output schema that does not compile.
      const page = await client.request(
        { method: 'tools/list', params: { cursor } },
        ListToolsResultSchema,
        options,
      )
      for (const { name, title, description, inputSchema, annotations = {}, execution } of page.tools) {
        tools.set(name, {
          name,
          description: description || title || name,
          schema: inputSchema,
          hints: annotations,
          ...(execution?.taskSupport === 'required' && { unusable: true }),
        })
      }
      if (tools.size > MOST_TOOLS) {
        throw new AppError('too-many-tools', {
          en: `The MCP server “${server.name}” lists more than ${MOST_TOOLS} tools.`,
          zh: `MCP 服务“${server.name}”的工具超过 ${MOST_TOOLS} 个。`,
        })
      }
      cursor = page.nextCursor
    } while (cursor)
    const { results: mask } = masksOf(server.connection)
    return [...tools.values()].map((tool) => ({ ...tool, description: mask.text(tool.description) }))
  })
}

export function callRemoteTool(
  server: Endpoint,
  name: string,
  args: JsonObject,
  { signal, idempotencyKey }: CallContext,
): Promise<McpResult> {
  return withSession(server, signal, async (client, options) => {
    const params = { name, arguments: args, _meta: { 'paicha/idempotencyKey': idempotencyKey } }
    const reply = await client.request({ method: 'tools/call', params }, CallToolResultSchema, options)
    const text = reply.content.flatMap(textOf).join('\n')
    if (reply.isError) {
      const cause = text || JSON.stringify(reply.structuredContent ?? 'no reason was given')
      throw new AppError('mcp-tool-failed', {
        en: `The tool “${name}” of the MCP server “${server.name}” failed: ${cause}`,
        zh: `MCP 服务“${server.name}”的工具“${name}”执行失败：${cause}`,
      })
    }
    const parsed = dataOf(reply.structuredContent, text)
    const result = {
      text,
      data: typeof parsed === 'object' ? parsed : null,
      files: reply.content.flatMap(fileOf),
    }
    return masksOf(server.connection).results.json(result) as McpResult
  })
}

/** The SDK has rounded the long ids in structured content. The text, which commonly repeats it, still has them. */
function dataOf(structured: JsonObject | undefined, text: string): unknown {
  if (structured === undefined) return responseValue(text)
  const written = /\d{16}/.test(text) && responseValue(text)
  return isObject(written) && jsonEqual(JSON.parse(text), structured) ? written : structured
}

function textOf(block: ContentBlock): string[] {
  if (block.type === 'text') return [block.text]
  return block.type === 'resource' && 'text' in block.resource ? [block.resource.text] : []
}

function fileOf(block: ContentBlock): McpResult['files'] {
  if (block.type === 'text') return []
  if (block.type === 'resource_link') return [{ uri: block.uri, mimeType: block.mimeType }]
  if (block.type !== 'resource') return [{ mimeType: block.mimeType, base64: block.data }]
  const { resource } = block
  return 'blob' in resource ? [{ uri: resource.uri, mimeType: resource.mimeType, base64: resource.blob }] : []
}

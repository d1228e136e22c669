import type { JsonObject } from '@/lib/base/json'
import {
  deleteMcpServer,
  listMcpServers,
  mcpServerSchema,
  saveMcpServer,
  testMcpServer,
} from '@/lib/engine/tools/mcp/servers'
import { environment } from '@/lib/platform/config/environment'
import { passedJson, readJson, unread } from '../_shared/body'
import { type MediaType, operation } from '../_shared/operation'

export const MCP = {
  callMcp: operation('POST /mcp', {
    summary: 'Send a message of the Model Context Protocol, by Streamable HTTP',
    access: 'viewer',
    tokenOnly: true,
    headers: { Accept: 'application/json, text/event-stream' },
    body: unread('any'),
    mediaType: 'application/json' as MediaType<JsonObject & { jsonrpc: '2.0' }>,
    async run({ actor, body: request }) {
      const { answerMcp } = await import('@/lib/assistant/mcp/server')
      return answerMcp({ actor, request, message: await readJson(request), origin: askedOrigin(request) })
    },
  }),
  listMcpServers: operation('GET /mcp-servers', {
    summary: 'List the MCP servers and their tools',
    access: 'admin',
    run: async ({ actor }) => ({ servers: await listMcpServers(actor) }),
  }),
  saveMcpServer: operation('PUT /mcp-servers/{name}', {
    summary: 'Add or change an MCP server, without contacting it',
    details: 'What is left out stays.',
    access: 'admin',
    body: passedJson({
      schema: mcpServerSchema,
      example: { connection: { transport: 'http', url: 'https://siem.example.com/mcp' }, role: 'analyst' },
    }),
    errors: ['mcp-stdio-off'],
    run: ({ actor, params, body }) => saveMcpServer(actor, params.name, body),
  }),
  testMcpServer: operation('POST /mcp-servers/{name}/test', {
    summary: 'Connect to an MCP server and store its tools',
    details: 'One that does not answer is a 200 with `failure`.',
    access: 'admin',
    run: ({ actor, params }) => testMcpServer(actor, params.name),
  }),
  deleteMcpServer: operation('DELETE /mcp-servers/{name}', {
    summary: 'Remove an MCP server',
    access: 'admin',
    run: ({ actor, params }) =>
      deleteMcpServer(actor, params.name).then(() => ({ ...params, deleted: true })),
  }),
}

/** Next.js puts the address that it listens on into `url`, not the one that was asked for. */
function askedOrigin({ url, headers }: Request): string {
  const own = new URL(url)
  return (environment().url ?? URL.parse(`${own.protocol}//${headers.get('host') ?? own.host}`) ?? own).origin
}

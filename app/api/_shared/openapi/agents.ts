import { z } from 'zod'
import { restoreRulesSchema, rulesSchema } from '@/lib/assistant/rules/rules'
import { mcpServerSchema } from '@/lib/engine/tools/mcp/servers'
import { ROLES } from '@/lib/platform/accounts/roles'
import { rulesImportQuery, rulesVersionQuery, skillImportQuery } from '../rules-requests'
import type { Operations } from './operation'
import { anyObject } from './replies'

const rules = z.object({ version: z.int(), text: z.string() })
const unresolvedLinks = z.array(z.object({ file: z.string(), line: z.int(), target: z.string() }))
const skill = z.object({ name: z.string(), description: z.string(), revision: z.int() })
const deleted = z.object({ name: z.string(), deleted: z.literal(true) })
const server = z.object({
  name: z.string(),
  role: z.enum(ROLES),
  target: z.string(),
  tools: z.array(anyObject),
  failure: anyObject.nullable(),
})

export const RULES_AND_SKILLS: Operations = {
  'GET /api/v1/rules': {
    id: 'getRules',
    summary: 'Get the assistant’s rules and their history',
    access: 'viewer',
    reply: rules.extend({ history: z.array(anyObject), unresolvedLinks }),
  },
  'PUT /api/v1/rules': {
    id: 'saveRules',
    summary: 'Save the next version of the rules',
    access: 'admin',
    json: { schema: rulesSchema, example: { text: 'Answer in Chinese.', baseVersion: 0 } },
    reply: rules,
  },
  'POST /api/v1/rules/restore': {
    id: 'restoreRules',
    summary: 'Save an earlier version of the rules again',
    access: 'admin',
    json: { schema: restoreRulesSchema, example: { version: 1, baseVersion: 2 } },
    reply: rules,
  },
  'POST /api/v1/rules/import': {
    id: 'importRules',
    summary: 'Save an AGENTS.md as the next version',
    access: 'admin',
    query: rulesImportQuery,
    raw: 'upload',
    reply: rules,
  },
  'GET /api/v1/rules/export': {
    id: 'exportRules',
    summary: 'Download a version as AGENTS.md',
    access: 'viewer',
    query: rulesVersionQuery,
    reply: 'text/markdown; charset=utf-8',
  },
  'GET /api/v1/skills': {
    id: 'listSkills',
    summary: 'List the skills',
    access: 'viewer',
    reply: z.object({ skills: z.array(skill.extend({ paths: z.array(z.string()), unresolvedLinks })) }),
  },
  'POST /api/v1/skills': {
    id: 'importSkill',
    summary: 'Add a skill from a SKILL.md or a zip',
    access: 'admin',
    query: skillImportQuery,
    raw: 'upload',
    reply: z.object({ name: z.string(), revision: z.int(), leftOut: z.array(z.string()) }),
  },
  'GET /api/v1/skills/{name}': {
    id: 'getSkill',
    summary: 'Get a skill with its files',
    access: 'viewer',
    reply: skill.extend({ files: z.array(z.object({ path: z.string(), text: z.string() })) }),
  },
  'GET /api/v1/skills/{name}/export': {
    id: 'exportSkill',
    summary: 'Download a skill as a zip',
    access: 'viewer',
    reply: 'application/zip',
  },
  'DELETE /api/v1/skills/{name}': {
    id: 'deleteSkill',
    summary: 'Delete a skill',
    access: 'admin',
    reply: deleted,
  },
}

export const MCP: Operations = {
  'POST /api/v1/mcp': {
    id: 'callMcp',
    summary: 'Send a message of the Model Context Protocol, by Streamable HTTP',
    access: 'viewer',
    headers: { Accept: 'application/json, text/event-stream' },
    raw: 'any',
    reply: z.object({ jsonrpc: z.literal('2.0') }),
  },
  'GET /api/v1/mcp-servers': {
    id: 'listMcpServers',
    summary: 'List the MCP servers and their tools',
    access: 'admin',
    reply: z.object({ servers: z.array(server) }),
  },
  'PUT /api/v1/mcp-servers/{name}': {
    id: 'saveMcpServer',
    summary: 'Add or change an MCP server, without contacting it',
    access: 'admin',
    json: {
      schema: mcpServerSchema,
      example: { connection: { transport: 'http', url: 'https://siem.example.com/mcp' }, role: 'analyst' },
    },
    reply: server,
  },
  'POST /api/v1/mcp-servers/{name}/test': {
    id: 'testMcpServer',
    summary: 'Connect to an MCP server and store its tools',
    access: 'admin',
    reply: server,
  },
  'DELETE /api/v1/mcp-servers/{name}': {
    id: 'deleteMcpServer',
    summary: 'Remove an MCP server',
    access: 'admin',
    reply: deleted,
  },
}

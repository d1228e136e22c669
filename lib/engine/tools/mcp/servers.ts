import { z } from 'zod'
import { AppError, isAppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import type { Fault } from '@/lib/base/schemas'
import { type Actor, ROLES, type Role, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { McpServer } from '@/lib/platform/db/generated/client'
import { seal, unseal } from '@/lib/platform/secrets/seal'
import { type ListedTool, storedServer } from './columns'
import { connectionSchema, targetOf } from './connection'
import type { Endpoint } from './session'

const DEFAULT_TIMEOUT_SECONDS = 60

/** What is left out stays. A new server needs a connection, and is for admins until a role is given. */
export const mcpServerSchema = z.object({
  connection: connectionSchema.optional(),
  role: z.enum(ROLES).optional(),
  timeoutSeconds: z.int().min(1).max(3600).optional(),
})

export interface McpServerSummary {
  name: string
  role: Role
  timeoutSeconds: number
  transport: string
  target: string
  tools: ListedTool[]
  testedAt: string | null
  /** Why the last test failed. */
  failure: Fault | null
}

export async function listMcpServers(actor: Actor): Promise<McpServerSummary[]> {
  requireRole(actor, 'admin')
  return (await db().mcpServer.findMany({ orderBy: { name: 'asc' } })).map(summaryOf)
}

/** Contacts nothing. Its tools are listed by `testMcpServer`. */
export async function saveMcpServer(
  actor: Actor,
  named: unknown,
  change: unknown,
): Promise<McpServerSummary> {
  requireRole(actor, 'admin')
  const name = checkName(named)
  const { connection, ...settings } = parseWith(mcpServerSchema, change)
  if (!connection) await findServer(name)
  const link = connection && {
    transport: connection.transport,
    target: targetOf(connection),
    sealedConnection: seal(storedServer.connection.write(connection), ownerOf(name)),
    testedAt: null,
    failureJson: null,
  }
  const { role = 'admin', timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = settings
  return db().$transaction(async (tx) => {
    const where = { name }
    const row = link
      ? await tx.mcpServer.upsert({
          where,
          create: { name, role, timeoutSeconds, toolsJson: '[]', ...link },
          update: { ...settings, ...link },
        })
      : await tx.mcpServer.update({ where, data: settings })
    await audit(tx, actor, 'mcp.saved', name, { role: row.role, target: link?.target })
    return summaryOf(row)
  })
}

/** Connects and stores the tools. A failure is stored and returned, and the tools listed before stay. */
export async function testMcpServer(actor: Actor, name: string): Promise<McpServerSummary> {
  requireRole(actor, 'admin')
  const [row, { listRemoteTools }] = await Promise.all([findServer(name), import('./client')])
  let outcome: { toolsJson?: string; failureJson: string | null }
  try {
    outcome = {
      toolsJson: storedServer.tools.write(await listRemoteTools(endpointOf(row))),
      failureJson: null,
    }
  } catch (error) {
    if (!isAppError(error)) throw error
    outcome = { failureJson: storedServer.failure.write({ code: error.code, message: error.phrase }) }
  }
  await db().$transaction(async (tx) => {
    // Not if the connection was changed meanwhile.
    const where = { name, sealedConnection: row.sealedConnection }
    await tx.mcpServer.updateMany({ where, data: { ...outcome, testedAt: new Date() } })
    await audit(tx, actor, 'mcp.tested', name, { ok: !outcome.failureJson })
  })
  return summaryOf(await findServer(name))
}

export async function deleteMcpServer(actor: Actor, name: string): Promise<void> {
  requireRole(actor, 'admin')
  await findServer(name)
  await db().$transaction(async (tx) => {
    await tx.mcpServer.deleteMany({ where: { name } })
    await audit(tx, actor, 'mcp.deleted', name)
  })
}

export function endpointOf({ name, timeoutSeconds, sealedConnection }: McpServer): Endpoint {
  return {
    name,
    timeoutSeconds,
    connection: storedServer.connection.read(unseal(sealedConnection, ownerOf(name))),
  }
}

function ownerOf(name: string): string {
  return `MCP server ${name}`
}

function checkName(name: unknown): string {
  if (typeof name === 'string' && /^[A-Za-z\d][\w-]{0,31}$/.test(name)) return name
  throw new AppError('invalid-input', {
    en: 'A server’s name has up to 32 letters, digits, hyphens and underscores, such as siem.',
    zh: '服务名称由字母、数字、连字符和下划线组成，最多 32 个字符，如 siem。',
  })
}

async function findServer(name: string): Promise<McpServer> {
  const row = await db().mcpServer.findUnique({ where: { name: lookupKey(name) } })
  if (row) return row
  throw new AppError('mcp-server-not-found', {
    en: `There is no MCP server “${name}”.`,
    zh: `MCP 服务“${name}”不存在。`,
  })
}

function summaryOf({ name, role, timeoutSeconds, transport, target, ...row }: McpServer): McpServerSummary {
  return {
    ...{ name, timeoutSeconds, transport, target },
    role: role as Role,
    tools: storedServer.tools.readOrSkip(row.toolsJson) ?? [],
    testedAt: row.testedAt?.toISOString() ?? null,
    failure: storedServer.failure.readOrSkip(row.failureJson),
  }
}

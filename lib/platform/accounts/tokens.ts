import { createHash, randomBytes, randomUUID } from 'node:crypto'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey, plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { type Actor, type Role, requireRole } from './roles'
import { changeAccounts, changeRole, deactivated, emailSchema, roleSchema } from './users'

const LAST_USED_PRECISION_MS = 60_000

const holderSchema = z.object({ email: emailSchema, role: roleSchema.optional() })

export interface TokenSummary {
  id: string
  label: string
  createdAt: Date
  lastUsedAt: Date | null
}

/** A token acts as its user, with the role that the user has at the time. Only its hash is kept. */
export async function createOwnToken(actor: Actor, label: unknown): Promise<string> {
  const name = parseWith(z.object({ label: plainLine }), { label }).label
  return db().$transaction((tx) => issue(tx, actor, ownId(actor), name))
}

/** Creates the user if missing, as an analyst unless `role` says otherwise. */
export async function createTokenFor(
  actor: Actor,
  options: { email: string; role?: string },
): Promise<{ token: string; email: string; role: Role }> {
  requireRole(actor, 'admin')
  const { email, role: wanted } = parseWith(holderSchema, options)
  return changeAccounts(async (tx) => {
    const user = await tx.user.upsert({
      where: { email },
      create: { id: randomUUID(), name: email, email, role: wanted ?? 'analyst' },
      update: {},
    })
    if (user.deactivatedAt) throw deactivated(email)
    const role = wanted ?? user.role
    if (role !== user.role) await changeRole(tx, actor, user.id, role)
    return { token: await issue(tx, actor, user.id, 'paicha token create'), email, role }
  })
}

export async function listTokens(actor: Actor): Promise<TokenSummary[]> {
  return db().apiToken.findMany({
    where: { userId: ownId(actor) },
    select: { id: true, label: true, createdAt: true, lastUsedAt: true },
    orderBy: { createdAt: 'desc' },
  })
}

export async function revokeToken(actor: Actor, id: string): Promise<void> {
  await db().$transaction(async (tx) => {
    const { count } = await tx.apiToken.deleteMany({ where: { id: lookupKey(id), userId: ownId(actor) } })
    if (count > 0) await audit(tx, actor, 'token.revoked', id)
  })
}

export async function actorOfToken(token: string): Promise<Actor | null> {
  // Every API call starts here, so it is one query and not three.
  const [found] = await db().$queryRaw<(Actor & { tokenId: string; lastUsedAt: Date | null })[]>`
    SELECT token.id AS "tokenId", "lastUsedAt", holder.id, name, email, role::text,
      nullif(ARRAY(SELECT "groupId" FROM "GroupMember" WHERE "userId" = holder.id), '{}') AS "groupIds"
    FROM "ApiToken" token JOIN "User" holder ON holder.id = token."userId"
    WHERE sha256 = ${sha256(token)} AND "deactivatedAt" IS NULL`
  if (!found) return null
  const { tokenId, lastUsedAt, groupIds, ...actor } = found
  if (Date.now() - (lastUsedAt?.getTime() ?? 0) > LAST_USED_PRECISION_MS) {
    await db().apiToken.updateMany({ where: { id: tokenId }, data: { lastUsedAt: new Date() } })
  }
  return { ...actor, ...(groupIds && { groupIds }) }
}

async function issue(tx: Transaction, actor: Actor, userId: string, label: string): Promise<string> {
  const token = `paicha_${randomBytes(32).toString('base64url')}`
  const { id } = await tx.apiToken.create({ data: { userId, label, sha256: sha256(token) } })
  await audit(tx, actor, 'token.created', id, { userId, label })
  return token
}

function ownId({ id }: Actor): string {
  if (id === null) throw new AppError('forbidden', 'Only a user has tokens.')
  return id
}

function sha256(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}

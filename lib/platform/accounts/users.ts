import { randomUUID } from 'node:crypto'
import { hashPassword } from 'better-auth/crypto'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey, plainLine } from '@/lib/base/fields'
import { PASSWORD_LENGTH } from '@/lib/base/limits'
import { parseWith, rule } from '@/lib/base/parse-with'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { User } from '@/lib/platform/db/generated/client'
import { type Actor, ROLES, type Role, requireRole } from './roles'
import { forgetTries } from './try-limit'

export const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email(rule({ en: 'must be an email address', zh: '须为邮箱地址' })))
export const roleSchema = z.enum(ROLES)
export const accountSchema = z.object({ name: plainLine, email: emailSchema, password: z.string() })

/** An admin who can sign in. One made by `paicha token create` has no password yet. */
export const SIGNING_ADMIN = {
  role: 'admin',
  deactivatedAt: null,
  accounts: { some: { providerId: 'credential' } },
} as const

export interface UserSummary {
  id: string
  name: string
  email: string
  role: Role
  /** They have a password. */
  canSignIn: boolean
  active: boolean
}

export function actorOf({ id, name, email, role }: Actor): Actor {
  return { id, name, email, role }
}

/** Null for one who is deactivated, so that no session or token of theirs works. */
export async function activeActor(id: string): Promise<Actor | null> {
  const user = await db().user.findUnique({
    where: { id, deactivatedAt: null },
    include: { memberships: true },
  })
  if (!user) return null
  const groupIds = user.memberships.map(({ groupId }) => groupId)
  return { ...actorOf(user), ...(groupIds.length > 0 && { groupIds }) }
}

/** Changes to accounts take turns, so that two cannot both be the first, or both remove the other. */
export function changeAccounts<Result>(change: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:accounts'))`
    return change(tx)
  })
}

export function hashOf(password: string): Promise<string> {
  checkPassword(password)
  return hashPassword(password)
}

export function checkPassword(password: string): void {
  const { min, max } = PASSWORD_LENGTH
  if (password.length >= min && password.length <= max) return
  throw new AppError('invalid-password', {
    en: `A password must have ${min} to ${max} characters.`,
    zh: `密码长度须为 ${min} 至 ${max} 个字符。`,
  })
}

export async function storePassword(tx: Transaction, userId: string, hash: string): Promise<void> {
  const providerId = 'credential'
  await tx.account.upsert({
    where: { userId_providerId: { userId, providerId } },
    create: { id: randomUUID(), accountId: userId, userId, providerId, password: hash },
    update: { password: hash },
  })
}

export async function listUsers(actor: Actor): Promise<UserSummary[]> {
  requireRole(actor, 'admin')
  const users = await db().user.findMany({
    orderBy: { createdAt: 'asc' },
    include: { accounts: { select: { id: true } } },
  })
  return users.map(({ id, name, email, role, accounts, deactivatedAt }) => ({
    id,
    name,
    email,
    role,
    canSignIn: accounts.length > 0,
    active: deactivatedAt === null,
  }))
}

export async function userWithEmail(actor: Actor, address: string): Promise<UserSummary> {
  const { email } = parseWith(accountSchema.pick({ email: true }), { email: address })
  const user = (await listUsers(actor)).find((each) => each.email === email)
  if (user) return user
  throw new AppError('user-not-found', { en: `${email} has no account.`, zh: `${email} 没有账号。` })
}

export async function createUser(actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, 'admin')
  const { name, email, password, role } = parseWith(accountSchema.extend({ role: roleSchema }), input)
  const hash = await hashOf(password)
  await changeAccounts(async (tx) => {
    const existing = await tx.user.findUnique({ where: { email } })
    if (existing?.deactivatedAt) throw deactivated(email)
    if (existing) {
      throw new AppError('user-exists', { en: `${email} already has an account.`, zh: `${email} 已有账号。` })
    }
    const { id } = await tx.user.create({ data: { id: randomUUID(), name, email, role } })
    await storePassword(tx, id, hash)
    await forgetTries(tx, email)
    await audit(tx, actor, 'user.created', id, { email, role })
  })
}

export async function setRole(actor: Actor, userId: string, role: unknown): Promise<void> {
  requireRole(actor, 'admin')
  await changeAccounts((tx) => changeRole(tx, actor, userId, parseWith(roleSchema, role)))
}

export async function changeRole(tx: Transaction, actor: Actor, userId: string, role: Role): Promise<void> {
  const before = await requireUser(tx, userId)
  if (role !== 'admin') await spareLastAdmin(tx, userId)
  await tx.user.update({ where: { id: userId }, data: { role } })
  await audit(tx, actor, 'user.role-changed', userId, { role, was: before.role })
}

/** What they did earlier keeps the name that they had then. */
export async function renameUser(actor: Actor, userId: string, input: unknown): Promise<void> {
  requireRole(actor, 'admin')
  const { name } = parseWith(accountSchema.pick({ name: true }), input)
  await changeAccounts(async (tx) => {
    const { name: was } = await requireUser(tx, userId)
    if (name === was) return
    await tx.user.update({ where: { id: userId }, data: { name } })
    await audit(tx, actor, 'user.renamed', userId, { name, was })
  })
}

/** Deactivating ends the person's sessions and revokes their tokens. Neither comes back with them. */
export async function setActive(actor: Actor, userId: string, active: boolean): Promise<void> {
  requireRole(actor, 'admin')
  await changeAccounts(async (tx) => {
    const { deactivatedAt } = await requireUser(tx, userId)
    if (active === (deactivatedAt === null)) return
    if (!active) await spareLastAdmin(tx, userId)
    await tx.user.update({ where: { id: userId }, data: { deactivatedAt: active ? null : new Date() } })
    await tx.session.deleteMany({ where: { userId } })
    await tx.apiToken.deleteMany({ where: { userId } })
    await audit(tx, actor, active ? 'user.reactivated' : 'user.deactivated', userId)
  })
}

async function spareLastAdmin(tx: Transaction, userId: string): Promise<void> {
  const admins = await tx.user.findMany({ where: SIGNING_ADMIN, take: 2 })
  if (admins.length !== 1 || admins[0]?.id !== userId) return
  throw new AppError('last-admin', {
    en: 'This is the only admin. Make someone else an admin first.',
    zh: '这是唯一的管理员。请先将其他人设为管理员。',
  })
}

/** Also signs the user out everywhere, and lifts their sign-in lock. */
export async function resetPassword(actor: Actor, userId: string, password: string): Promise<void> {
  requireRole(actor, 'admin')
  const hash = await hashOf(password)
  await changeAccounts(async (tx) => {
    const { email } = await requireUser(tx, userId)
    await storePassword(tx, userId, hash)
    await forgetTries(tx, email)
    await tx.session.deleteMany({ where: { userId } })
    await audit(tx, actor, 'user.password-reset', userId)
  })
}

async function requireUser(tx: Transaction, id: string): Promise<User> {
  const user = await tx.user.findUnique({ where: { id: lookupKey(id) } })
  if (user) return user
  throw noSuchUser()
}

export function deactivated(email: string): AppError {
  return new AppError('user-deactivated', {
    en: `${email} is deactivated. Reactivate them under Settings → People.`,
    zh: `${email} 已停用，可在“设置 → 成员”中重新启用。`,
  })
}

export function noSuchUser(): AppError {
  return new AppError('user-not-found', { en: 'There is no such user.', zh: '该用户不存在。' })
}

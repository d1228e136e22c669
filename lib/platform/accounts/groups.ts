import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey, plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { type Actor, requireRole } from './roles'
import { changeAccounts, noSuchUser } from './users'

export const GROUP_PREFIX = 'group:'
export const PERSON = { id: true, name: true, email: true } as const

const groupSchema = z.object({ name: plainLine, memberIds: z.array(plainLine) })

export interface Person {
  id: string
  name: string
  email: string
}

export interface Group {
  id: string
  name: string
  /** Without those who are deactivated, who are members again when they come back. */
  members: Person[]
}

export function groupKey(name: string): string {
  return lookupKey(name).normalize('NFKC').trim().toLowerCase()
}

export async function listGroups(): Promise<Group[]> {
  const groups = await db().group.findMany({
    orderBy: { key: 'asc' },
    include: {
      members: {
        where: { user: { deactivatedAt: null } },
        orderBy: { user: { name: 'asc' } },
        select: { user: { select: PERSON } },
      },
    },
  })
  return groups.map(({ id, name, members }) => ({ id, name, members: members.map(({ user }) => user) }))
}

/** Adds a group when `id` is null. Returns the group's id. */
export async function saveGroup(actor: Actor, id: string | null, input: unknown): Promise<string> {
  requireRole(actor, 'admin')
  const { name, memberIds } = parseWith(groupSchema, input)
  const key = groupKey(name)
  return changeAccounts(async (tx) => {
    if (id !== null) await requireGroup(tx, id)
    const namesake = await tx.group.findUnique({ where: { key } })
    if (namesake && namesake.id !== id) {
      throw new AppError('group-exists', {
        en: `There is already a group called “${namesake.name}”.`,
        zh: `已有名为“${namesake.name}”的小组。`,
      })
    }
    const members = await tx.user.findMany({ where: { id: { in: memberIds } }, orderBy: { email: 'asc' } })
    if (members.length < new Set(memberIds).size) throw noSuchUser()
    const data = { name, key }
    const { id: groupId } = await (id === null
      ? tx.group.create({ data })
      : tx.group.update({ where: { id }, data }))
    await tx.groupMember.deleteMany({ where: { groupId, user: { deactivatedAt: null } } })
    await tx.groupMember.createMany({
      data: members.map((user) => ({ groupId, userId: user.id })),
      skipDuplicates: true,
    })
    const detail = { name, members: members.map(({ email }) => email) }
    await audit(tx, actor, id === null ? 'group.created' : 'group.changed', groupId, detail)
    return groupId
  })
}

export async function deleteGroup(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'admin')
  await changeAccounts(async (tx) => {
    const { name } = await requireGroup(tx, id)
    const open = await tx.question.count({ where: { state: 'open', assignee: GROUP_PREFIX + id } })
    if (open > 0) {
      throw new AppError('group-in-use', {
        en: `“${name}” still has open questions (${open}). Have them answered or reassign them first.`,
        zh: `“${name}”还有 ${open} 个待回答的问题，请先回答或改派。`,
      })
    }
    const unit = await tx.unit.findFirst({ where: { archived: false, assignee: GROUP_PREFIX + id } })
    if (unit) {
      throw new AppError('group-in-use', {
        en: `“${name}” answers for the unit “${unit.name}”. Give the unit to someone else first.`,
        zh: `“${name}”负责单位“${unit.name}”的反馈，请先为该单位改派。`,
      })
    }
    await tx.group.delete({ where: { id } })
    await audit(tx, actor, 'group.deleted', id, { name })
  })
}

async function requireGroup(tx: Transaction, id: string): Promise<{ name: string }> {
  const group = await tx.group.findUnique({ where: { id: lookupKey(id) } })
  if (group) return group
  throw new AppError('group-not-found', { en: 'There is no such group.', zh: '该小组不存在。' })
}

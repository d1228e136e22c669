import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { type Phrase, verbatim } from '@/lib/base/language'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma } from '@/lib/platform/db/generated/client'
import { GROUP_PREFIX, groupKey, listGroups, PERSON, type Person } from './groups'
import { type Actor, ROLE_IN_CHINESE, ROLES, type Role } from './roles'

// An assignee is an email address, a role, or `group:ID`.

const ANSWERING_ROLES = ROLES.filter((role) => role !== 'viewer')

export interface AssigneeChoice {
  value: string
  kind: 'person' | 'group' | 'role'
  name: Phrase
}

/** Every assignee that means this person. */
export function assigneesOf({ role, email, groupIds = [] }: Actor): string[] {
  return [role, ...(email === null ? [] : [email]), ...groupIds.map((id) => GROUP_PREFIX + id)]
}

/** The active people whom it means. Null means everyone who may answer. */
export function peopleOf(assignee: string | null): Promise<Person[]> {
  return db().user.findMany({
    where: { deactivatedAt: null, ...meantBy(assignee) },
    select: PERSON,
    orderBy: { name: 'asc' },
  })
}

export async function nameOfAssignee(assignee: string): Promise<Phrase> {
  const role = roleIn(assignee)
  if (role) return nameOfRole(role)
  const id = groupIdIn(assignee)
  const found = await (id === null
    ? db().user.findUnique({ where: { email: lookupKey(assignee) } })
    : db().group.findUnique({ where: { id } }))
  return verbatim(found?.name ?? assignee)
}

/** Adds `groupName` to each question that is a group's, whose assignee is only an id. */
export async function withGroupNames<Asked extends { assignee: string | null }>(
  questions: Asked[],
): Promise<(Asked & { groupName?: string })[]> {
  const ids = [...new Set(questions.flatMap(({ assignee }) => groupIdIn(assignee ?? '') ?? []))]
  if (ids.length === 0) return questions
  const groups = await db().group.findMany({ where: { id: { in: ids } } })
  const names = new Map<string | null, string>(groups.map(({ id, name }) => [GROUP_PREFIX + id, name]))
  return questions.map((each) =>
    names.has(each.assignee) ? { ...each, groupName: names.get(each.assignee) } : each,
  )
}

/** Those who could answer a question: viewers and deactivated people are left out. */
export async function assigneeChoices(): Promise<AssigneeChoice[]> {
  const [people, groups] = await Promise.all([peopleOf(null), listGroups()])
  const label = ({ name, email }: Person): string =>
    people.some((other) => other.name === name && other.email !== email) ? `${name} (${email})` : name
  return [
    ...people.map((each) => ({ value: each.email, kind: 'person' as const, name: verbatim(label(each)) })),
    ...groups.map(({ id, name }) => ({
      value: GROUP_PREFIX + id,
      kind: 'group' as const,
      name: verbatim(name),
    })),
    ...ANSWERING_ROLES.map((role) => ({ value: role, kind: 'role' as const, name: nameOfRole(role) })),
  ]
}

export function requireChoice(choices: AssigneeChoice[], assignee: string | null): void {
  if (assignee === null || choices.some(({ value }) => value === assignee)) return
  throw new AppError('unknown-assignee', {
    en: `“${assignee}” is no person, group or role that may answer questions.`,
    zh: `“${assignee}”不是可以回答问题的人员、小组或角色。`,
  })
}

/** A workflow may say `group:NAME`, which travels between installations. A question keeps the id, which outlasts a rename. */
export async function withGroupId(tx: Transaction, assignee: string | null): Promise<string | null> {
  const name = assignee === null ? null : groupIdIn(assignee)
  const group = name && (await tx.group.findUnique({ where: { key: groupKey(name) } }))
  return group ? GROUP_PREFIX + group.id : assignee
}

function meantBy(assignee: string | null): Prisma.UserWhereInput {
  if (assignee === null) return { role: { in: ANSWERING_ROLES } }
  const [role, groupId] = [roleIn(assignee), groupIdIn(assignee)]
  if (role) return { role }
  return groupId === null ? { email: lookupKey(assignee) } : { memberships: { some: { groupId } } }
}

function roleIn(assignee: string): Role | undefined {
  return ROLES.find((role) => role === assignee)
}

function groupIdIn(assignee: string): string | null {
  return assignee.startsWith(GROUP_PREFIX) ? lookupKey(assignee.slice(GROUP_PREFIX.length)) : null
}

function nameOfRole(role: Role): Phrase {
  return { en: `any ${role}`, zh: `任一${ROLE_IN_CHINESE[role]}` }
}

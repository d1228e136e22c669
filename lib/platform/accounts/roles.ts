import { AppError } from '@/lib/base/errors'

/** Each role may do all that the ones before it may. */
export const ROLES = ['viewer', 'analyst', 'editor', 'admin'] as const
export type Role = (typeof ROLES)[number]

/** Who is acting. Every use case takes one, so that all doors to it share its permission check. */
export interface Actor {
  id: string | null
  name: string
  email: string | null
  role: Role
  /** The groups that they were in when the request came. */
  groupIds?: string[]
}

/** Whoever can run the command can already read the data folder. */
export const COMMAND_LINE: Actor = { id: null, name: 'Command line', email: null, role: 'admin' }

export const ROLE_IN_CHINESE: Record<Role, string> = {
  viewer: '查看者',
  analyst: '分析员',
  editor: '编辑者',
  admin: '管理员',
}

export function hasRole(actor: Actor, needed: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(needed)
}

export function requireRole(actor: Actor, needed: Role): void {
  if (hasRole(actor, needed)) return
  throw new AppError('forbidden', {
    en: `This needs the ${needed} role, and yours is ${actor.role}.`,
    zh: `此操作需要${ROLE_IN_CHINESE[needed]}权限，您的角色是${ROLE_IN_CHINESE[actor.role]}。`,
  })
}

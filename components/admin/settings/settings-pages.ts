import type { Role } from '@/lib/platform/accounts/roles'

/** The settings pages as the menu groups them, each with the least role that finds anything there. */
export const SETTINGS_GROUPS = {
  triage: { intelligence: 'viewer', detection: 'viewer', units: 'viewer', due: 'viewer' },
  reports: { letterhead: 'viewer', approval: 'viewer' },
  team: { people: 'admin', groups: 'admin', notifications: 'admin' },
  assistant: { models: 'admin', usage: 'admin', rules: 'viewer', skills: 'viewer' },
  workflows: { secrets: 'editor', network: 'admin', code: 'admin', mcp: 'viewer' },
  system: { health: 'admin', audit: 'admin', retention: 'admin' },
} as const satisfies Record<string, Record<string, Role>>

export type SettingsGroup = keyof typeof SETTINGS_GROUPS
export type SettingsPage =
  'overview' | 'account' | { [Group in SettingsGroup]: keyof (typeof SETTINGS_GROUPS)[Group] }[SettingsGroup]

export function settingsPath(page: SettingsPage): string {
  return page === 'overview' ? '/settings' : `/settings/${page}`
}

export const SCOPES = ['mine', 'all'] as const
export type Scope = (typeof SCOPES)[number]

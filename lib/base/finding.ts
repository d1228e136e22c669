/** The answer to a question of fact. Whatever is missing, late or unreadable is `unknown`, never `no`. */
export const FINDINGS = ['yes', 'no', 'unknown'] as const
export type Finding = (typeof FINDINGS)[number]

import type { Host, UnitCase } from '@/lib/triage/rules/case'
import { type Replies, triageCase } from './triage-cases'

/** A unit with the five built-in questions, silent unless `replies` says otherwise. */
export function unitCase(name: string, replies: Replies = {}, hosts: Host[] = []): UnitCase {
  return { id: `id of ${name}`, name, dueAt: null, hosts, questions: triageCase(replies).questions }
}

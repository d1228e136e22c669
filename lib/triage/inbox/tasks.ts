import type { Delivery, Edition, Question } from '@/lib/platform/db/generated/client'

/** `dropped`: it ended without being done, and nothing more is expected. */
export type TaskState = 'open' | 'done' | 'dropped'

/**
 * Each kind of task has its own completion rule, and is judged by no other. A rejected completion makes
 * no new task: a refused answer leaves its question open, a failed delivery stays one row, and a report
 * that is sent back is decided.
 */
export const STATE_OF = {
  /** Done when delivered, whether or not anyone then answers. The same goes for every other message. */
  reminder({ state }: Pick<Delivery, 'state'>): TaskState {
    if (state === 'delivered') return 'done'
    return state === 'dropped' ? 'dropped' : 'open'
  },
  /** Done when answered, even with "unknown". */
  question({ state }: Pick<Question, 'state'>): TaskState {
    if (state === 'open') return 'open'
    return state === 'answered' ? 'done' : 'dropped'
  },
  /** Done when the version that was submitted is decided, either way. */
  approval(
    edition: Pick<Edition, 'state' | 'version' | 'returnedJson'> | null,
    submitted: number,
  ): TaskState {
    if (!edition) return 'dropped'
    if (edition.state === 'review') return edition.version === submitted ? 'open' : 'dropped'
    return edition.state !== 'draft' || edition.returnedJson !== null ? 'done' : 'dropped'
  },
}

export function isOpen(question: Pick<Question, 'state'>): boolean {
  return STATE_OF.question(question) === 'open'
}

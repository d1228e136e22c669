import type { Phrase } from '@/lib/base/language'
import { join, numbered, SEMICOLON, stop } from '@/lib/base/text'

export const KIND_NAMES = {
  initial: { en: 'Initial report', zh: '初报' },
  follow_up: { en: 'Follow-up report', zh: '续报' },
  final: { en: 'Final report', zh: '终报' },
}

/** What makes a report an edition. */
export interface EditionInput {
  kind: keyof typeof KIND_NAMES
  /** Counted from 1. */
  sequence: number
  issuedAt: string | null
  previous: PreviousEdition | null
}

export interface PreviousEdition extends Pick<EditionInput, 'kind'> {
  /** As it was printed. */
  number: string
  /** How the findings have changed since, as clauses. */
  changes: Phrase[]
}

export function describeChangesSince({ kind, number, changes }: PreviousEdition): Phrase {
  const { zh, en } = KIND_NAMES[kind]
  const since = { en: `since the ${en.toLowerCase()} (${number})`, zh: `与${zh}（${number}）相比` }
  const list = join(numbered(changes), SEMICOLON)
  return stop(
    changes.length > 0
      ? { en: `${since.en}: ${list.en}`, zh: `${since.zh}，有以下变化：${list.zh}` }
      : {
          en: `${since.en}, the findings and the counts of hosts have not changed`,
          zh: `${since.zh}，排查结论和主机数量没有变化`,
        },
  )
}

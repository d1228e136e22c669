import type { Language, Phrase } from '@/lib/base/language'
import { join, numbered, SEMICOLON, stop } from '@/lib/base/text'
import { type Table, tabulate } from './tables'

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

/** Past this many characters, the changes no longer read as a paragraph. */
const LONGEST_LIST = 200

export function changeTable(previous: PreviousEdition | null, language: Language): Table | null {
  if (!previous || join(previous.changes, SEMICOLON).zh.length <= LONGEST_LIST) return null
  return tabulate(
    { en: 'Changes since the last report', zh: '较上次报告变化情况表' },
    previous.changes,
    language,
    [
      {
        heading: { en: 'Change', zh: '变化情况' },
        weight: 94,
        align: 'left',
        value: (change) => change[language],
      },
    ],
  )
}

export function describeChangesSince({ kind, number, changes }: PreviousEdition, table?: Phrase): Phrase {
  const { zh, en } = KIND_NAMES[kind]
  const since = { en: `since the ${en.toLowerCase()} (${number})`, zh: `与${zh}（${number}）相比` }
  const count = changes.length
  if (table)
    return stop({
      en: `${since.en}, there are ${count} changes (see ${table.en})`,
      zh: `${since.zh}，共有${count}项变化（见${table.zh}）`,
    })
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

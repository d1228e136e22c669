import type { Level } from '../verdict/assess'
import {
  type Claim,
  CONDITION,
  COUNT,
  GENERIC,
  HEDGE,
  LATE_HEDGE,
  LEAD_IN,
  LEVEL_OF_WORD,
  LEVEL_WORDINGS,
  NO_RISK,
  PART,
  PLACE,
  plainText,
  SO_FAR,
  WORDINGS,
} from './wordings'

export interface Statement {
  claim: Claim | Level
  clause: string
  /** It speaks for everything, and not for some hosts, units or versions. */
  whole: boolean
  /** It counts hosts or units, so it is about ours. */
  counted: boolean
  soFar: boolean
}

const SENTENCE_END = /(?<=[。!?\n;])|(?<=\.)\s+/
const CLAUSE_END =
  /,|:(?!\s*(?:[高中低无]|high|medium|low|none))|但是?|\b(?:but|although|though|while|whereas|and(?= (?:no|the|we|all|there|none|found|are|is)\b))\b/i
const SPEAKS_FOR_ALL = /[我本全](?:单位|公司|[局司委厅部院校行])|整体|总体|\b(?:we|our|overall)\b/i
/** A subject is no longer than this. The bound keeps a clause with no punctuation quick to read. */
const SUBJECT_LENGTH = 120

/** What a text asserts. Questions, conditions, plans and what it says cannot be told are left out. */
export function statementsOf(text: string, partNames: string[] = []): Statement[] {
  return plainText(text)
    .replace(/n't\b/gi, ' not')
    .split(SENTENCE_END)
    .flatMap((sentence) => (sentence.endsWith('?') ? [] : inSentence(sentence, partNames)))
}

function inSentence(sentence: string, partNames: string[]): Statement[] {
  const clauses = sentence.split(CLAUSE_END).map((each) => each.replace(/[。.!;\n]$/, '').trim())
  const excepts = clauses.some((clause) => /^(?:except|apart from|other than|除(?!非|此))/i.test(clause))
  const statements: Statement[] = []
  // In “11家单位已反馈，均不受影响” the second clause is about the first one's subject.
  let aboutPart = false
  for (const clause of clauses) {
    if (CONDITION.test(clause)) break
    if (SPEAKS_FOR_ALL.test(clause)) aboutPart = false
    let confined = false
    for (const [claim, match] of matchesIn(clause)) {
      const before = clause.slice(0, match.index).slice(-SUBJECT_LENGTH)
      const after = clause.slice(match.index + match[0].length)
      if (HEDGE.test(before) || LATE_HEDGE.test(after)) continue
      const isLevel = match.groups?.level !== undefined
      const own =
        isGeneral(before) && !PLACE.test(after) && !PART.test(after.replace(/^ ?(?:版本|versions?)/, ''))
      const inherits = aboutPart && !isLevel && !/所有|全部|\b(?:all|every|no)\b/i.test(before + match[0])
      confined ||= !own
      statements.push({
        claim,
        clause,
        whole: (own || (isLevel && /(?:整体|总体|综合|overall) ?$/i.test(before))) && !inherits && !excepts,
        counted: COUNT.test(before),
        soFar: SO_FAR.test(clause) || /^(?:so far|to date)/i.test(sentence),
      })
    }
    aboutPart ||=
      confined ||
      partNames.some((name) => clause.includes(name)) ||
      PART.test(clause) ||
      (COUNT.test(clause) && !/排查|核查|check/i.test(clause))
  }
  return statements
}

function matchesIn(clause: string): [Statement['claim'], RegExpExecArray][] {
  const found: [Statement['claim'], RegExpExecArray][] = []
  for (const subject of [...WORDINGS, [['none', NO_RISK] as const]]) {
    const [claim, wording] = subject.find(([, each]) => each.test(clause)) ?? []
    const match = wording?.exec(clause)
    if (claim && match) found.push([claim, match])
  }
  for (const wording of LEVEL_WORDINGS) {
    const match = wording.exec(clause)
    const level = LEVEL_OF_WORD[match?.groups?.level?.toLowerCase() ?? '']
    if (match && level) return [...found, [level, match]]
  }
  return found
}

/** Whether the subject names nothing in particular: “我局各业务系统”, "all our hosts", or none at all. */
function isGeneral(subject: string): boolean {
  let rest = subject
  while (!LEAD_IN.test(rest)) {
    const shorter = rest.replace(GENERIC, '')
    if (shorter === rest) return false
    rest = shorter
  }
  return !PART.test(subject)
}

import type { FindingQuestion, TriageCase } from '../case'
import { listParts, type UnitName } from '../units'
import { type Conflict, isOvertaken } from './conflicts'
import { FACT_OF_TOPIC, type Facts, judgedAlone, resolveFacts, worstFacts } from './facts'

export const LEVELS = ['none', 'low', 'medium', 'high'] as const
export type Level = (typeof LEVELS)[number]

/** Worst first. */
export const VERDICT_STATUSES = ['affected', 'under_investigation', 'fixed', 'not_affected'] as const

export interface Verdict {
  status: (typeof VERDICT_STATUSES)[number]
  /** The worst over every way that the unknown facts could turn out. */
  level: Level
  bestCase: Level
  incident: boolean
  /** Ids of the applicable questions that are unanswered or `unknown`. */
  unconfirmed: string[]
  /** Ids of those among them whose outcome could change the level. */
  decisive: string[]
}

/** `unit` is `null` for the organisation itself, and for a part that is assessed alone. */
export type PartConflict = Conflict & { unit: UnitName | null }

export interface Assessment {
  verdict: Verdict
  facts: Facts
  conflicts: PartConflict[]
  /** Unknown facts that could change the level, including those that no question asks about. */
  decisiveFacts: (keyof Facts)[]
}

/** One way that things could really be: every fact settled. */
type Outcome = { [Name in keyof Facts]: Exclude<Facts[Name], 'unknown'> }

/** The worst over the organisation itself and its units, each of which is rated alone. */
export function assess(triage: TriageCase): Assessment {
  if (!triage.units?.length) return assessAlone(triage)
  const parts = listParts(triage).map((part) => assessAlone(part.triage, part.unit))
  const verdicts = parts.map(({ verdict }) => verdict)
  const worst = worstVerdict(verdicts)
  // What is open in a part cannot change the level if another part is certain to be as bad.
  const deciding = parts.filter(
    ({ verdict }) => LEVELS.indexOf(verdict.level) > LEVELS.indexOf(worst.bestCase),
  )
  return {
    facts: worstFacts(parts.map(({ facts }) => facts)),
    conflicts: parts.flatMap(({ conflicts }) => conflicts),
    decisiveFacts: [...new Set(deciding.flatMap(({ decisiveFacts }) => decisiveFacts))],
    verdict: {
      ...worst,
      unconfirmed: [...new Set(verdicts.flatMap(({ unconfirmed }) => unconfirmed))],
      decisive: [...new Set(deciding.flatMap(({ verdict }) => verdict.decisive))],
    },
  }
}

export function worstVerdict(verdicts: Verdict[]): Omit<Verdict, 'unconfirmed' | 'decisive'> {
  const worst = (key: 'level' | 'bestCase'): Level =>
    LEVELS.findLast((level) => verdicts.some((each) => each[key] === level)) ?? 'high'
  return {
    status:
      VERDICT_STATUSES.find((status) => verdicts.some((each) => each.status === status)) ??
      'under_investigation',
    level: worst('level'),
    bestCase: worst('bestCase'),
    incident: verdicts.some(({ incident }) => incident),
  }
}

function assessAlone(triage: TriageCase, unit: UnitName | null = null): Assessment {
  const { facts, conflicts } = resolveFacts(triage)
  const { decisiveFacts, ...levels } = rate(facts)
  const unconfirmed = triage.questions.filter((question) => isUnconfirmed(question, triage, facts))
  const decisive = unconfirmed.filter(({ topic }) => topic && decisiveFacts.includes(FACT_OF_TOPIC[topic]))
  return {
    facts,
    conflicts: conflicts.map((conflict) => ({ ...conflict, unit })),
    decisiveFacts: [...decisiveFacts],
    verdict: {
      status: statusOf(facts),
      ...levels,
      incident: facts.compromised === 'yes',
      unconfirmed: nodeIds(unconfirmed),
      decisive: nodeIds(decisive),
    },
  }
}

type Rating = Pick<Verdict, 'level' | 'bestCase'> & Pick<Assessment, 'decisiveFacts'>

/** Facts have few combinations, and hundreds of units share the costliest: everything unknown. */
const ratings = new Map<string, Rating>()

function rate(facts: Facts): Rating {
  const key = JSON.stringify(facts)
  const known = ratings.get(key)
  if (known) return known
  const outcomes = outcomesOf(facts)
  const decisiveFacts = unknownNames(facts).filter((name) => outcomes.some((each) => turnsOn(name, each)))
  const rating = { ...levelRange(facts), decisiveFacts }
  ratings.set(key, rating)
  return rating
}

function nodeIds(questions: FindingQuestion[]): string[] {
  return [...new Set(questions.map((question) => question.nodeId))]
}

export function levelRange(facts: Facts): Pick<Verdict, 'level' | 'bestCase'> {
  const reached = new Set(outcomesOf(facts).map(levelOf))
  return {
    level: LEVELS.findLast((level) => reached.has(level)) ?? 'high',
    bestCase: LEVELS.find((level) => reached.has(level)) ?? 'high',
  }
}

function levelOf(outcome: Outcome): Level {
  if (outcome.compromised === 'yes') return 'high'
  if (outcome.affected === 'no') return 'none'
  if (outcome.remediation === 'fixed') return 'low'
  const level = levelWhileUnfixed(outcome)
  if (outcome.remediation === 'open') return level
  return level === 'high' ? 'medium' : 'low'
}

function levelWhileUnfixed({ exploited, severe, exposed, attacked }: Outcome): Level {
  const reachable = exposed === 'yes' || attacked === 'yes'
  if (exploited === 'yes' || (severe === 'yes' && reachable)) return 'high'
  return severe === 'yes' || reachable ? 'medium' : 'low'
}

export function statusOf({ affected, remediation }: Facts): Verdict['status'] {
  if (affected === 'unknown') return 'under_investigation'
  if (affected === 'no') return 'not_affected'
  return remediation === 'fixed' ? 'fixed' : 'affected'
}

function isUnconfirmed(question: FindingQuestion, triage: TriageCase, facts: Facts): boolean {
  const { topic, skipped, answer } = question
  if (skipped) return topic !== null && facts.affected !== 'no' && facts[FACT_OF_TOPIC[topic]] === 'unknown'
  if (answer === null) return true
  const isSettledByRows = topic === 'remediation' && isOvertaken(answer, triage.hosts)
  if (answer.finding === 'unknown' && !isSettledByRows) return true
  if (topic === null || facts[FACT_OF_TOPIC[topic]] !== 'unknown') return false
  return resolveFacts(judgedAlone(triage, question)).facts[FACT_OF_TOPIC[topic]] === 'unknown'
}

function unknownNames(facts: Facts): (keyof Facts)[] {
  return (Object.keys(facts) as (keyof Facts)[]).filter((name) => facts[name] === 'unknown')
}

function possibleValues<Name extends keyof Facts>(name: Name): Outcome[Name][] {
  return (name === 'remediation' ? ['fixed', 'mitigated', 'open'] : ['yes', 'no']) as Outcome[Name][]
}

function outcomesOf(facts: Facts): Outcome[] {
  return unknownNames(facts).reduce<Facts[]>(
    (partial, name) =>
      partial.flatMap((each) => possibleValues(name).map((value) => ({ ...each, [name]: value }))),
    [facts],
  ) as Outcome[]
}

function turnsOn(name: keyof Facts, outcome: Outcome): boolean {
  return possibleValues(name).some((value) => levelOf({ ...outcome, [name]: value }) !== levelOf(outcome))
}

import type { FindingQuestion, Host, TriageCase, UnitCase } from './case'

export type UnitName = Pick<UnitCase, 'id' | 'name'>

export type UnitTable = Pick<UnitCase, 'id' | 'name' | 'hosts'>

/** The organisation itself (`unit` is `null`) or one unit, as a triage of its own. */
export interface TriagePart {
  unit: UnitName | null
  triage: TriageCase
}

export const UNIT_STATES = ['silent', 'partial', 'answered'] as const
export type UnitState = (typeof UNIT_STATES)[number]

/** The organisation comes first. */
export function listParts(triage: TriageCase): TriagePart[] {
  return [
    { unit: null, triage: ownPart(triage) },
    ...(triage.units ?? []).map((unit) => ({
      unit: { id: unit.id, name: unit.name },
      triage: unitPart(triage, unit),
    })),
  ]
}

export function ownPart({ units: _, removedUnits: __, ...own }: TriageCase): TriageCase {
  return own
}

export function unitPart(
  triage: TriageCase,
  { hosts, questions, searches, centralHits }: UnitCase,
): TriageCase {
  return { ...ownPart(triage), hosts, questions, searches, centralHits, comparison: null }
}

export function allHosts({ hosts, units = [] }: TriageCase): Host[] {
  return [...hosts, ...units.flatMap((unit) => unit.hosts)]
}

/** Every part's rows as one table, each with the name of its unit. */
export function hostsByUnit({
  hosts,
  units = [],
}: Pick<TriageCase, 'hosts'> & { units?: UnitTable[] }): Host[] {
  return [...hosts, ...units.flatMap(({ name, hosts: rows }) => rows.map((row) => ({ ...row, unit: name })))]
}

/** Whether the report has anything to say about units. */
export function hasUnits({ units = [], removedUnits = [] }: TriageCase): boolean {
  return units.length + removedUnits.length > 0
}

/** An answer of "unknown" is a reply all the same. */
export function classifyReply({ questions }: Pick<UnitCase, 'questions'>): UnitState {
  if (questions.every(({ answer }) => answer === null)) return 'silent'
  return questions.every(({ answer, skipped }) => answer !== null || skipped) ? 'answered' : 'partial'
}

/** Whether it has reported a risk, has hits, or lists a host that is not cleared and would not go back to the organisation. */
export function hasBadNews({
  questions,
  hosts,
  searches = [],
  centralHits = [],
}: Pick<UnitCase, 'questions' | 'hosts' | 'searches' | 'centralHits'>): boolean {
  // On remediation it is the "no" that is bad.
  const isBad = ({ topic, answer }: FindingQuestion): boolean =>
    answer?.finding === (topic === 'remediation' ? 'no' : 'yes')
  return (
    questions.some(isBad) ||
    [...searches, ...centralHits].some(({ total }) => total > 0) ||
    hosts.some(({ status, writtenUnit }) => status !== 'not_affected' && !writtenUnit)
  )
}

export function lastAnswerAt({ questions }: Pick<UnitCase, 'questions'>): string | null {
  return (
    questions
      .flatMap(({ answer }) => answer?.at ?? [])
      .sort()
      .at(-1) ?? null
  )
}

import type { Finding } from '@/lib/base/finding'
import type { Phrase } from '@/lib/base/language'
import type { Cell } from '@/lib/triage/notices/grid'
import { TOPICS, type Topic } from '@/lib/triage/rules/case'

// What is chosen for many flaws at once, and the answers that it makes.

export interface OpenFlaw {
  runId: string
  name: Phrase
  href: string
  cell: Cell
  /** The inventories have yet to be matched, so an empty cell says nothing. */
  isMatching: boolean
  /** Why an answer that was given before the run asked was not stored. */
  refusal?: Phrase | null
}

/** Blank leaves a question open. */
export type Choice = Finding | 'mitigated' | ''

export interface Choices {
  /** By run. A topic that is missing has what the host table offers. */
  flaws: Record<string, Partial<Record<Topic, Choice>> & { justification?: string }>
  /** What was examined, which a "no" on these topics has to say. */
  checked: Partial<Record<Topic, string>>
}

export const NO_CHOICES: Choices = { flaws: {}, checked: {} }
export const NEED_SCOPE = ['traces', 'compromise'] as const

export interface FlawAnswer {
  runId: string
  question: Topic
  values: object
}

export function readChoice(choices: Choices, { runId, cell }: OpenFlaw, topic: Topic): Choice {
  return choices.flaws[runId]?.[topic] ?? cell.offered[topic] ?? ''
}

/** The other questions follow an answer on assets that is not "no". */
export function isAsked(choices: Choices, flaw: OpenFlaw, topic: Topic): boolean {
  const { open } = flaw.cell
  if (topic === 'asset' || !open.includes('asset')) return open.includes(topic)
  return open.includes(topic) && !['', 'no'].includes(readChoice(choices, flaw, 'asset'))
}

export function hasHostsAtRisk({ cell: { hosts, forUnits } }: OpenFlaw): boolean {
  return hosts.total > hosts.not_affected || forUnits > 0
}

export function deniesHits(choices: Choices, flaw: OpenFlaw, topic: Topic): boolean {
  const isDenied = isAsked(choices, flaw, topic) && readChoice(choices, flaw, topic) === 'no'
  return isDenied && Boolean(flaw.cell.hits?.topics.includes(topic))
}

/** Those that nothing on record, and nothing that was chosen, speaks for. */
export function listUnmatched(choices: Choices, flaws: OpenFlaw[]): OpenFlaw[] {
  return flaws.filter(
    (flaw) =>
      flaw.cell.open.includes('asset') &&
      !hasHostsAtRisk(flaw) &&
      !flaw.cell.hits &&
      ['', 'no'].includes(readChoice(choices, flaw, 'asset')),
  )
}

/** `unused` says that the product is not run at all, which is not so where the table lists a safe version of it. */
export function denyAll(flaws: OpenFlaw[], unused: string): FlawAnswer[] {
  return flaws.map(({ runId, cell }) => ({
    runId,
    question: 'asset',
    values: { finding: 'no', ...(cell.hosts.total === 0 && { notes: unused }) },
  }))
}

export function listAnswers(choices: Choices, flaws: OpenFlaw[]): FlawAnswer[] {
  return flaws.flatMap((flaw) =>
    TOPICS.flatMap((topic) => {
      const choice = isAsked(choices, flaw, topic) && readChoice(choices, flaw, topic)
      if (!choice) return []
      const justification =
        (topic === 'asset' || deniesHits(choices, flaw, topic)) &&
        choice === 'no' &&
        choices.flaws[flaw.runId]?.justification
      const checked = choice === 'no' && choices.checked[topic]
      const values = {
        ...(choice === 'mitigated' ? { finding: 'no', mitigated: true } : { finding: choice }),
        ...(justification && { justification }),
        ...(checked && { checked }),
      }
      return { runId: flaw.runId, question: topic, values }
    }),
  )
}

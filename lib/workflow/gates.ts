import { isObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Definition, WORKFLOW_KINDS } from './definition'
import type { Arc } from './graph'

export type WorkflowKind = (typeof WORKFLOW_KINDS)[number]

/** What a gate that ran can say, and so the labels of a `gate` node's edges. */
export const GATE_LABELS = ['green', 'red', 'fault'] as const
export type GateLabel = (typeof GATE_LABELS)[number]

/** The edges labelled with the verdict. Without any, only green goes on, along the unlabelled ones. */
export function gateArcs(arcs: Arc[], verdict: unknown): Arc[] {
  const labelled = arcs.filter(({ edge }) => edge.label === verdict)
  return labelled.length > 0 || verdict !== 'green' ? labelled : arcs.filter(({ edge }) => !edge.label)
}

export interface GateHeading {
  id: string
  title: Phrase
  kinds: readonly WorkflowKind[]
}

/** Apart from its check, so that the validator and the editor can name it. */
export const REVIEWS_HEADING: GateHeading = {
  id: 'two-reviews',
  title: { en: 'Two independent reviews approve', zh: '两次独立审阅均通过' },
  kinds: ['content'],
}

export function appliesTo(
  { kinds }: GateHeading,
  { kind = 'operational' }: Pick<Definition, 'kind'>,
): boolean {
  return kinds.includes(kind)
}

/** Why the workflow skips a built-in gate. Without a written reason it does not. */
export function optOutReason({ skipGates }: Definition, gateId: string): string | null {
  const reason = isObject(skipGates) && Object.hasOwn(skipGates, gateId) ? skipGates[gateId] : null
  return typeof reason === 'string' && /[\p{L}\p{N}]/u.test(reason) ? reason.trim() : null
}

import { z } from 'zod'
import { isAppError, messageOf } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import type { Definition } from './definition'
import { appliesTo, GATE_LABELS, type GateHeading, optOutReason } from './gates'

const GATE_VERDICTS = [...GATE_LABELS, 'not_applicable', 'skipped'] as const
export type GateVerdict = (typeof GATE_VERDICTS)[number]

export const gateResultSchema = z.object({
  id: z.string(),
  title: phraseSchema,
  verdict: z.enum(GATE_VERDICTS),
  checked: z.number(),
  failures: z.array(phraseSchema),
  /** Why the workflow opted out. */
  reason: z.string().optional(),
})
export type GateResult = z.infer<typeof gateResultSchema>

/** What a check saw. `faults` are the things that it could not look at. */
export interface Findings {
  checked: number
  failures: Phrase[]
  faults?: Phrase[]
}

type Eventually<Value> = Value | Promise<Value>

export interface Gate<Subject = unknown> extends GateHeading {
  check(subject: Subject): Eventually<Findings>
  /** `paicha doctor` runs the gate on both: the first must be green and the second red. */
  good(): Eventually<Subject>
  bad(): Eventually<Subject>
}

type Named = Pick<GateResult, 'id' | 'title'>

const NOTHING: Phrase = {
  en: 'There was nothing to check, which proves nothing.',
  zh: '没有任何可检查的内容，不能视为通过。',
}

/** No gate gives its own verdict, so none can call an empty or broken check green. */
export function judge({ id, title }: Named, { checked, failures, faults = [] }: Findings): GateResult {
  if (!Number.isInteger(checked) || checked < 0) throw new Error('The gate did not count what it checked.')
  if (faults.length > 0) return { id, title, verdict: 'fault', checked, failures: [...faults, ...failures] }
  if (failures.length > 0) return { id, title, verdict: 'red', checked, failures }
  if (checked === 0) return { id, title, verdict: 'red', checked, failures: [NOTHING] }
  return { id, title, verdict: 'green', checked, failures: [] }
}

/** One entry for each thing checked: what is wrong with it, or nothing. */
export function tally(outcomes: (Phrase | null | false)[]): Findings {
  return { checked: outcomes.length, failures: outcomes.filter((each): each is Phrase => Boolean(each)) }
}

export function causeOf(error: unknown): Phrase {
  return isAppError(error) ? error.phrase : verbatim(messageOf(error))
}

/** Never rejects: whatever is thrown, also while the subject is fetched, is a fault. */
export async function runGate<Subject>(
  gate: Gate<Subject>,
  subject: () => Eventually<Subject>,
): Promise<GateResult> {
  try {
    return judge(gate, await gate.check(await subject()))
  } catch (error) {
    return judge(gate, { checked: 0, failures: [], faults: [causeOf(error)] })
  }
}

export function notApplicable({ id, title }: Named): GateResult {
  return { id, title, verdict: 'not_applicable', checked: 0, failures: [] }
}

/** The result of a gate that this workflow does not run; `null` if it must. */
export function exemption(gate: GateHeading, definition: Definition): GateResult | null {
  if (!appliesTo(gate, definition)) return notApplicable(gate)
  const reason = optOutReason(definition, gate.id)
  return reason === null ? null : { ...notApplicable(gate), verdict: 'skipped', reason }
}

/** Every gate that ran is green. An empty list does not pass. */
export function passes(results: GateResult[]): boolean {
  return results.length > 0 && results.every(({ verdict }) => verdict !== 'red' && verdict !== 'fault')
}

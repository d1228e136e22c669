import { z } from 'zod'
import { present } from '@/lib/base/text'
import { noticeSchema, type ReportChoices, type TriageCase, triageCaseSchema } from '@/lib/triage/rules/case'
import { type Wording, wordingSchema } from './wording'

const itemSchema = z.object({
  flaw: z.object({ ids: z.array(z.string()), name: z.string().nullable() }),
  /** Its run's. Of a run that failed or was cancelled, no good news is believed. */
  status: z.string().nullable(),
  /** `null` if none was started. */
  triage: triageCaseSchema.nullable(),
})
export type Item = z.infer<typeof itemSchema>

/** What a report is about: a notice, and a triage for each of its flaws. */
export const snapshotSchema = z.object({
  notice: noticeSchema,
  items: z.array(itemSchema),
  /** Flaws that were taken off the notice after it was confirmed, and not merged into another. */
  dropped: z.array(z.object({ label: z.string(), reason: z.string().nullable() })).optional(),
})
export type Snapshot = z.infer<typeof snapshotSchema>

export interface WordedSnapshot extends Snapshot {
  /** `null` until a person has confirmed the report, which is a draft until then. */
  wording: Wording | null
  /** The running part of the document number: 12 in 〔2026〕12号. */
  serial: number | null
}

/** One triage by itself, in the words of its last question. */
export function snapshotTriage(triage: TriageCase): WordedSnapshot {
  const items = [{ flaw: { ids: [triage.id], name: null }, status: null, triage }]
  return { notice: triage.notice, items, ...gatherWording(items) }
}

/** What was typed on the triages' last questions, once all have been answered. A number must be agreed. */
export function gatherWording(items: Item[]): Pick<WordedSnapshot, 'wording' | 'serial'> {
  const choices = present(items.map(({ triage }) => triage?.report))
  if (choices.length < items.length) return { wording: null, serial: null }
  const given = <Key extends keyof ReportChoices>(key: Key) => [
    ...new Set(present(choices.map((each) => each[key]))),
  ]
  const agreed = <Value>(values: Value[]): Value | null => (values.length === 1 ? (values[0] ?? null) : null)
  const wording = wordingSchema.parse({
    scope: given('scope').join('\n'),
    summary: given('summary').join('\n'),
    nextSteps: given('nextSteps').join('\n'),
    recipient: agreed(given('recipient')),
  })
  return { wording, serial: agreed(given('serial')) }
}

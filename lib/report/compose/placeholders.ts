import { typed } from '@/lib/base/text'
import type { Letterhead } from '@/lib/triage/rules/letterhead'
import type { Context } from './context'
import { pendingWork } from './next-steps'

export const PLACEHOLDERS = [
  'organisation',
  'numberPrefix',
  'serial',
  'signer',
  'contact',
  'recipient',
  'scope',
  'nextSteps',
] as const

/** Something that only a person can supply, and that prints as × until they have. */
export type Placeholder = (typeof PLACEHOLDERS)[number]

export function findPlaceholders(
  context: Context,
  letterhead: Letterhead,
  name: string | null,
): Placeholder[] {
  const { report } = context.triage
  const unset: Record<Placeholder, boolean> = {
    organisation: name === null,
    numberPrefix: !typed(letterhead.numberPrefix),
    serial: !report?.serial,
    signer: !typed(letterhead.signer),
    contact: !typed(letterhead.contactName) || !typed(letterhead.contactPhone),
    recipient: recipientOf(context) === null,
    scope: !typed(report?.scope),
    nextSteps: !typed(report?.nextSteps) && pendingWork(context).length > 0,
  }
  return PLACEHOLDERS.filter((placeholder) => unset[placeholder])
}

export function recipientOf({ triage }: Pick<Context, 'triage'>): string | null {
  const bare = (text: string | null | undefined): string | null => typed(typed(text)?.replace(/[：:]$/, ''))
  return bare(triage.report?.recipient) ?? bare(triage.notice.issuer)
}

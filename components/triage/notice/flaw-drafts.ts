import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import type { Flaw } from '@/lib/triage/notices/confirmation'

/** A flaw while it is being confirmed or corrected. */
export interface FlawDraft extends Omit<Flaw, 'ids'> {
  /** No two drafts of a table share it. */
  key: number
  ids: string
  /** Its places among the flaws that were read. A draft that release 0.1.0 kept has only `key` for that. */
  read?: number[]
  /** Its places among the confirmed flaws, when those are being corrected. */
  from?: number[]
}

export const BLANK_FLAW: Flaw = {
  ids: [],
  name: null,
  rating: null,
  exploited: false,
  product: null,
  versions: null,
  unaffected: null,
  fix: null,
  indicators: null,
  start: true,
}

export function toDraft(flaw: Flaw, places: Pick<FlawDraft, 'key' | 'read' | 'from'>): FlawDraft {
  return { ...flaw, ids: flaw.ids.join(', '), ...places }
}

export function toFlaw({ key: _key, read: _read, from: _from, ids, ...flaw }: FlawDraft): Flaw {
  return { ...flaw, ids: ids.split(/[\s,，、;；]+/).filter(Boolean) }
}

/** With a flaw that the rules did not read. */
export function withAdded(drafts: FlawDraft[], flaw: Flaw, { flaws }: NoticeReading): FlawDraft[] {
  const key = Math.max(flaws.length, ...drafts.map((each) => each.key + 1))
  return [...drafts, toDraft(flaw, { key, read: [], from: [] })]
}

export function listReadPlaces({ read, key }: FlawDraft): number[] {
  return read ?? [key]
}

import type { Phrase } from '@/lib/base/language'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import type { Fault } from './faults'

// A form as it came back, before it is held against the triages. Every release's layout is read into this.

/** A batch's bytes count packed and unpacked alike. */
export const FORM_LIMITS = { files: 1_000, batchBytes: 64 * 1024 ** 2, rows: 100_000 } as const

export interface FormCell {
  text: string
  /** As `Reply!F6`. */
  place: string
}

export interface ReturnedHost {
  row: HostInput
  /** It went out on the form, and nothing was added to it. */
  isUntouched: boolean
}

export interface ReturnedFlaw {
  runId: string
  /** `null` on a form of release 0.1.0, as `name` and `madeAt` are. */
  basis: string | null
  name: string | null
  sentHosts?: string
  /** By `fieldKey`, the blank ones too. */
  cells: Map<string, FormCell>
  hosts: ReturnedHost[]
}

export interface Respondent {
  name: string | null
  phone: string | null
}

export interface ReturnedForm {
  noticeId: string | null
  unitId: string
  madeAt: string | null
  respondent: Respondent
  flaws: ReturnedFlaw[]
  /** The names of the sheets, for a fault that has no cell. */
  places: { answers: string; hosts: string }
  faults: Fault[]
  /** How many faults are left out. */
  unlisted: number
  /** What was in the file and was not read. */
  notes: Phrase[]
}

export function saysAnything({ cells, hosts }: ReturnedFlaw): boolean {
  return [...cells.values()].some(({ text }) => text.trim()) || hosts.some(({ isUntouched }) => !isUntouched)
}

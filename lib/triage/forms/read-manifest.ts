import { cleanCell, wordOf } from '@/lib/base/tables/cells'
import type { Sheet } from '@/lib/base/tables/sheet'
import { NOTICE_LIMITS } from '@/lib/evidence/notices/text/refusals'
import { notAForm } from './faults'
import {
  type FlawIdentity,
  type FormIdentity,
  flawIdentitySchema,
  formIdentitySchema,
  MANIFEST_MARK,
} from './layout'

export interface Manifest extends FormIdentity {
  flaws: FlawIdentity[]
  /** The sheets that hold it. */
  sheets: Sheet[]
}

/** What a form says that it was made for, or `null` if it has no such sheet. */
export function readManifest(all: Sheet[]): Manifest | null {
  const listEntries = ({ rows }: Sheet): string[] =>
    rows.flatMap(({ cells }) => cells.filter((cell) => cell.startsWith(MANIFEST_MARK)))
  const sheets = all.filter((sheet) => listEntries(sheet).length > 0)
  if (sheets.length === 0) return null
  const entries = sheets.flatMap(listEntries).map(parseEntry)
  const [identity] = entries.flatMap((entry) => formIdentitySchema.safeParse(entry).data ?? [])
  const flaws = entries.flatMap((entry) => flawIdentitySchema.safeParse(entry).data ?? [])
  const count = new Set(flaws.map(({ runId }) => runId)).size
  if (!identity || count === 0 || count !== entries.length - 1 || count > NOTICE_LIMITS.flaws)
    throw notAForm()
  return { ...identity, flaws, sheets }
}

function parseEntry(cell: string): unknown {
  try {
    return JSON.parse(cell.slice(MANIFEST_MARK.length))
  } catch {
    throw notAForm()
  }
}

/** Finds the one flaw that a cell names: as the form wrote it, or by its id, name or number. */
export function indexFlaws<Flaw extends FlawIdentity>(flaws: Flaw[]): (cell: string) => Flaw | undefined {
  const index = new Map<string, Flaw | undefined>()
  for (const flaw of flaws) {
    for (const word of [flaw.label, ...flaw.names].map(toWord)) {
      index.set(word, index.has(word) && index.get(word) !== flaw ? undefined : flaw)
    }
  }
  return (cell) => (cell === '' && flaws.length === 1 ? flaws[0] : index.get(toWord(cell)))
}

export function toWord(text: string): string {
  return wordOf(cleanCell(text))
}

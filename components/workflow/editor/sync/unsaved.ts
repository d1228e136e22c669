import { isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import type { Change, News } from '@/lib/engine/library/history'
import type { Definition } from '@/lib/workflow/definition'
import { applyOps } from '@/lib/workflow/edits/apply'
import { opsBetween } from '@/lib/workflow/edits/diff'
import type { Op } from '@/lib/workflow/edits/ops'
import { type Renames, renamesIn } from '@/lib/workflow/edits/renames'
import { edited, rebased, settled, theirsIn, untouched, type Work } from '@/lib/workflow/edits/work'
import type { Queue, SavedQueue } from './queue-storage'

export function attempt(work: Work, ops: Op[]): { work: Work } | { refusal: Phrase } {
  try {
    return { work: edited(work, ops) }
  } catch (error) {
    if (isAppError(error)) return { refusal: error.phrase }
    throw error
  }
}

export function toSave(work: Work, ops: Op[], queue: Queue, revision: number): SavedQueue {
  const toBase = work.clashes.length > 0 ? opsBetween(theirsIn(work), work.base) : []
  return { ...queue, revision, edits: [ops], toBase, trail: work.trail.map((step) => [...step]) }
}

/** On the revision that it was made on, all of it applies. On another, as much as can. */
export function replayed(stored: Definition, edits: Op[][]): Work {
  const apply = (work: Work, ops: Op[]): Work => {
    const result = attempt(work, ops)
    if ('work' in result) return result.work
    if (ops.length === 1) return work
    return [ops.slice(0, ops.length >> 1), ops.slice(ops.length >> 1)].reduce(apply, work)
  }
  return edits.reduce(apply, untouched(stored))
}

export function restored(stored: Definition, { edits, toBase, trail }: SavedQueue): Work {
  const work = { ...replayed(stored, edits), trail: trail.map((step) => new Map(step)) }
  return toBase.length > 0 ? settled({ ...work, base: applyOps(work.base, toBase) }) : work
}

export interface CaughtUp {
  work: Work
  moves: Renames[]
  yielded: [string, string][]
  causes: Queue['causes']
}

/** One change at a time, since only its operations tell a renamed node, or a new one under an old id. */
export function caughtUp(work: Work, { changes, definition }: News, { writer, causes }: Queue): CaughtUp {
  const result: CaughtUp = { work, moves: [], yielded: [], causes }
  const take = (stored: Definition, among: Change[]): void => {
    const steps = among.flatMap(({ ops }) => renamesIn(ops ?? []))
    const own = among.some(({ editId }) => editId?.startsWith(writer))
    const { work: next, moves, yielded } = rebased(result.work, stored, steps, own)
    const { author, at, summary } = among.at(-1) ?? {}
    const cause = author && at && summary && among.length === 1 ? { author, at, summary } : undefined
    const before = new Map(result.work.clashes.map((clash) => [clash.id, clash]))
    const theirsOf = (clash?: Work['clashes'][number]) =>
      JSON.stringify(clash?.differences.map(({ theirs }) => theirs))
    result.causes = Object.fromEntries(
      next.clashes.flatMap((clash) => {
        const known = theirsOf(clash) === theirsOf(before.get(clash.id)) ? result.causes[clash.id] : cause
        return known ? [[clash.id, known]] : []
      }),
    )
    result.work = next
    result.moves.push(moves)
    result.yielded.push(...yielded)
  }
  if (definition) take(definition, changes)
  else for (const change of changes) take(applyOps(result.work.stored, change.ops ?? []), [change])
  return result
}

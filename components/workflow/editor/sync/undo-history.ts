import type { Definition } from '@/lib/workflow/definition'
import { carried } from '@/lib/workflow/edits/merge'
import { idsOf, type Renames } from '@/lib/workflow/edits/renames'
import {
  type Rebased,
  rebased,
  replaced,
  settled,
  theirsIn,
  untouched,
  type Work,
} from '@/lib/workflow/edits/work'

/** The way back from an edit: unsaved work on the definition that the edit left. */
interface Reversal {
  work: Work
  /** How many changes of id had happened by then. */
  renamesBefore: number
}

const MOST_STEPS = 200
/** Typing in one field is one step until it pauses for this long. */
const PAUSE_MS = 1500

export class UndoHistory {
  readonly undo: Reversal[] = []
  readonly redo: Reversal[] = []
  /** Every change of ids on screen, whoever made it, the oldest first. */
  renames: Renames[] = []
  private last: { mergeKey: string; at: number } | null = null

  noteRenames(steps: Renames[]): void {
    const real = steps.filter(({ size }) => size > 0)
    if (real.length > 0) this.renames = [...this.renames, ...real]
  }

  /** `steps` are the edit's changes of id, which have been noted. */
  record(before: Definition, after: Definition, steps: Renames[] = [], mergeKey?: string): void {
    const [at, top] = [Date.now(), this.undo.at(-1)?.work]
    // Not across someone else's change, which the undo would then take back too.
    const continues =
      mergeKey !== undefined &&
      this.last?.mergeKey === mergeKey &&
      at - this.last.at < PAUSE_MS &&
      top?.stored === before
    if (continues) this.undo.pop()
    if (this.undo.push(this.reversal(continues ? top.mine : before, after, steps)) > MOST_STEPS)
      this.undo.shift()
    this.redo.length = 0
    this.last = mergeKey === undefined ? null : { mergeKey, at }
  }

  /** Takes a step on `work`. What it would take back of others' changes becomes a clash. */
  step(direction: 'undo' | 'redo', work: Work): Pick<Rebased, 'work' | 'yielded'> | null {
    this.last = null
    const taken = this[direction].pop()
    if (!taken) return null
    const { work: back, yielded } = rebased(taken.work, work.mine, this.renames.slice(taken.renamesBefore))
    // A node that came back under a new id has that id in the earlier steps too.
    const here = idsOf(work.mine)
    this.noteRenames([new Map([...yielded].filter(([, to]) => !here.has(to))), back.renamed])
    this[direction === 'undo' ? 'redo' : 'undo'].push(this.reversal(work.mine, back.mine, [back.renamed]))
    const next = replaced(work, back.mine, [back.renamed])
    if (back.clashes.length === 0) return { work: next, yielded }
    return { work: settled({ ...next, base: carried(theirsIn(back), back.base, next.base) }), yielded }
  }

  private reversal(before: Definition, after: Definition, steps: Renames[]): Reversal {
    const back = steps.toReversed().map((step) => new Map([...step].map(([from, to]) => [to, from])))
    return { work: replaced(untouched(after), before, back), renamesBefore: this.renames.length }
  }
}

import type { Op } from '@/lib/workflow/edits/ops'

export interface Reversal {
  ops: Op[]
  /** The revision on which the edit was made. Undoing it is held if someone has changed the same field since. */
  baseRevision: number
}

const MOST_STEPS = 200
/** Typing in one field is one step until it pauses for this long. */
const PAUSE_MS = 1500

export class UndoHistory {
  readonly undo: Reversal[] = []
  readonly redo: Reversal[] = []
  private last: { mergeKey: string; at: number } | null = null

  record(reversal: Reversal, mergeKey?: string): void {
    const at = Date.now()
    const continues =
      mergeKey !== undefined && this.last?.mergeKey === mergeKey && at - this.last.at < PAUSE_MS
    if (!continues && this.undo.push(reversal) > MOST_STEPS) this.undo.shift()
    this.redo.length = 0
    this.last = mergeKey === undefined ? null : { mergeKey, at }
  }

  take(direction: 'undo' | 'redo'): Reversal | undefined {
    this.last = null
    return this[direction].pop()
  }

  clear(): void {
    this.undo.length = 0
    this.redo.length = 0
    this.last = null
  }
}

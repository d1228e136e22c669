import type { Op } from '@/lib/workflow/edits/ops'

/** One edit on its way to the server. */
export interface Batch {
  editId: string
  baseRevision: number
  ops: Op[]
  footprint: string[]
  /** Once it may have reached the server it must not change, so that sending it again is harmless. */
  sent: boolean
  /** A later edit with the same key takes this one's place while it is unsent. */
  mergeKey?: string
  /** Housekeeping that nobody asked for, which gives way without a word if it clashes. */
  quiet?: boolean
  /** The ops store the automatic layout of the base revision, which the server works out instead of being sent. */
  layout?: boolean
  holdToken?: string
  /** Others’ revisions that the writer has chosen to write over. */
  overrides?: number[]
}

export interface SavedQueue {
  batches: Batch[]
  /** Revisions that this writer made, or was shown and chose to override. */
  seen: number[]
}

export interface QueueStorage {
  /** Takes over whatever was left unsent, and forgets it there. */
  adopt(): SavedQueue[]
  /** Returns false if the queue would not survive a reload. */
  save(queue: SavedQueue): boolean
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('')
}

/** Each tab writes under its own key, so that two on one workflow do not overwrite each other's queue. */
export function browserQueueStorage(userId: string, workflowId: string): QueueStorage {
  const prefix = `paicha.edits.${userId}.${workflowId}.`
  const own = prefix + randomId()
  return {
    adopt() {
      try {
        return Object.keys(localStorage)
          .filter((key) => key.startsWith(prefix) && key !== own)
          .map((key) => {
            const text = localStorage.getItem(key) ?? ''
            localStorage.removeItem(key)
            return JSON.parse(text)
          })
      } catch {
        return []
      }
    },
    save(queue) {
      try {
        if (queue.batches.length > 0) localStorage.setItem(own, JSON.stringify(queue))
        else localStorage.removeItem(own)
        return true
      } catch {
        return queue.batches.length === 0
      }
    },
  }
}

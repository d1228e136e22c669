import type { Change } from '@/lib/engine/library/history'
import type { Op } from '@/lib/workflow/edits/ops'

/** An edit that may have reached the server. It does not change, so that sending it again is harmless. */
export interface Flight {
  editId: string
  ops: Op[]
  /** How many of the person's changes it holds. */
  count: number
  /** The ops store the automatic layout, which the server works out instead of being sent. */
  layout?: boolean
}

/** What is known of unsaved work besides its content. */
export interface Queue {
  /** Starts each edit id, so that another page that took the work over is not taken for a colleague. */
  writer: string
  flight: Flight | null
  /** The changes that are in no flight yet. */
  count: number
  /** Whether the person has chosen to write over someone's change. */
  overrides: boolean
  /** Whose change each clash is with. */
  causes: Record<string, Pick<Change, 'author' | 'at' | 'summary'>>
}

export interface SavedQueue extends Queue {
  revision: number
  /** Lead from that revision to what the person saw. */
  edits: Op[][]
  /** Lead from that revision, under the person's ids, to what the clashing changes were made on. */
  toBase: Op[]
  trail: [string, string][][]
}

export interface QueueStorage {
  /** Takes over whatever was left unsent, and forgets it there. */
  adopt(): SavedQueue[]
  /** Returns false if the queues would not survive a reload. */
  save(queues: SavedQueue[]): boolean
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('')
}

export function emptyQueue(): Queue {
  return { writer: randomId(), flight: null, count: 0, overrides: false, causes: {} }
}

/** As release 0.1.0 left it in a browser. */
interface Batches {
  batches: { editId: string; baseRevision: number; ops: Op[] }[]
  seen: number[]
}

export function readQueues(text: string): SavedQueue[] {
  const saved: SavedQueue[] | Batches = JSON.parse(text)
  if (Array.isArray(saved)) return saved
  const { batches, seen } = saved
  return batches.slice(0, 1).map(({ editId, baseRevision }) => ({
    ...emptyQueue(),
    writer: editId,
    count: batches.length,
    revision: Math.max(baseRevision, ...seen),
    edits: batches.map(({ ops }) => ops),
    toBase: [],
    trail: [],
  }))
}

/** Each tab writes under its own key, so that two on one workflow do not overwrite each other's queue. */
export function browserQueueStorage(userId: string, workflowId: string): QueueStorage {
  const prefix = `paicha.edits.${userId}.${workflowId}.`
  const own = prefix + randomId()
  return {
    adopt() {
      const adopted: SavedQueue[] = []
      try {
        for (const key of Object.keys(localStorage).filter(
          (each) => each.startsWith(prefix) && each !== own,
        )) {
          const text = localStorage.getItem(key) ?? '[]'
          localStorage.removeItem(key)
          adopted.push(...readQueues(text))
        }
      } catch {
        // Storage is off, and so holds nothing more.
      }
      return adopted
    },
    save(queues) {
      try {
        if (queues.length > 0) localStorage.setItem(own, JSON.stringify(queues))
        else localStorage.removeItem(own)
        return true
      } catch {
        return queues.length === 0
      }
    },
  }
}

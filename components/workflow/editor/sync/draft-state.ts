import type { Failure, Outcome } from '@/components/ui/outcome'
import type { Change, News } from '@/lib/engine/library/history'
import type { Definition } from '@/lib/workflow/definition'
import type { Clash } from '@/lib/workflow/edits/merge'
import type { Op } from '@/lib/workflow/edits/ops'
import type { Renames } from '@/lib/workflow/edits/renames'
import type { Queue } from './queue-storage'

export interface Transport {
  /** Fails with `stale-revision` unless the edit was made on the newest revision. */
  send(edit: {
    editId: string
    baseRevision: number
    ops: Op[] | 'layout'
    overrides: boolean
  }): Promise<Outcome<{ revision: number }>>
  newsAfter(revision: number): Promise<Outcome<News>>
  read(revision: number): Promise<Outcome<{ definition: Definition }>>
}

export interface StoredDraft {
  revision: number
  publishedRevision: number | null
  archived: boolean
  definition: Definition
}

export interface DraftState {
  /** What the server has. */
  stored: StoredDraft
  /** That, with this person's unsaved edits on top. */
  definition: Definition
  unsaved: number
  /** Why the server cannot be reached. Edits wait and are sent again. */
  offline: Failure | null
  /** Nothing is saved until these are decided. */
  clashes: (Clash & { cause?: Queue['causes'][string] })[]
  /** Why the server will not store the unsaved edits. */
  refusal: Failure | null
  /** Names that this person chose and someone else stored first, each with the one that it has now. */
  yielded: [string, string][]
  /** Every change of ids on this page, the oldest first. */
  renames: Renames[]
  survivesReload: boolean
  canUndo: boolean
  canRedo: boolean
  /** The latest change by someone else. */
  theirs: Change | null
}

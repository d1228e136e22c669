import { isAppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Change, News } from '@/lib/library/history'
import type { Definition } from '@/lib/workflow/definition'
import { applyOps } from '@/lib/workflow/edits/apply'
import { clashes, footprintOf } from '@/lib/workflow/edits/footprint'
import { invertOps } from '@/lib/workflow/edits/invert'
import type { Op } from '@/lib/workflow/edits/ops'
import { type Failure, type Outcome, UNREACHABLE } from '../../ui/outcome'
import { type Batch, type QueueStorage, randomId } from './queue-storage'
import { UndoHistory } from './undo-history'

export interface Hold {
  unseen: (Change & { clashes?: boolean })[]
  holdToken: string
}

export interface Transport {
  send(edit: unknown): Promise<Outcome<{ revision: number } | { held: Hold }>>
  newsAfter(revision: number): Promise<Outcome<News>>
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
  /** The oldest unsaved edit needs a decision. */
  stuck: ({ ops: Op[] } & ({ hold: Hold } | { refusal: Failure })) | null
  survivesReload: boolean
  canUndo: boolean
  canRedo: boolean
  /** The latest change by someone else. */
  theirs: Change | null
}

type EditOptions = Pick<Batch, 'mergeKey' | 'quiet' | 'layout'>

const TYPING_PAUSE_MS = 600
/** Failures that say nothing about the edit itself. */
const PASSING = ['unreachable', 'internal', 'unauthenticated', 'starting']

/** The editor's copy of a draft: shows each edit at once, sends them in order, and takes in others'. */
export class DraftStore {
  private state: DraftState
  private batches: Batch[] = []
  private seen: number[] = []
  private readonly history = new UndoHistory()
  private readonly listeners = new Set<() => void>()
  private readonly transport: Transport
  private readonly storage: QueueStorage
  private working: Promise<void> = Promise.resolve()
  private timer: ReturnType<typeof setTimeout> | undefined
  private typing = false

  constructor(stored: StoredDraft, transport: Transport, storage: QueueStorage) {
    this.transport = transport
    this.storage = storage
    const quiet = { offline: null, stuck: null, theirs: null, canUndo: false, canRedo: false }
    this.state = { stored, definition: stored.definition, unsaved: 0, survivesReload: true, ...quiet }
  }

  readonly getState = (): DraftState => this.state

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** Picks up the edits that an earlier page left unsent. */
  resume(): void {
    for (const { batches, seen } of this.storage.adopt()) {
      this.batches.push(...batches)
      this.seen.push(...seen)
    }
    if (this.batches.length > 0) this.set({ definition: this.replayed(this.state.stored.definition) })
  }

  /** Returns why the ops do not apply, or `null` when they did. */
  edit(ops: Op[], options: EditOptions = {}): Phrase | null {
    return this.enqueue(ops, this.state.stored.revision, options, (reversal) => {
      if (!options.quiet) this.history.record(reversal, options.mergeKey)
    })
  }

  step(direction: 'undo' | 'redo'): Phrase | null {
    const taken = this.history.take(direction)
    const opposite = this.history[direction === 'undo' ? 'redo' : 'undo']
    const refusal = taken
      ? this.enqueue(taken.ops, taken.baseRevision, {}, (reversal) => opposite.push(reversal))
      : null
    this.set({})
    return refusal
  }

  /** Sends what is waiting and fetches what is new. One exchange runs at a time. */
  sync(): Promise<void> {
    clearTimeout(this.timer)
    this.typing = false
    this.working = this.working.catch(() => {}).then(() => this.exchange())
    return this.working
  }

  /** As `sync`, but leaves typing to its pause, so that a sentence is one revision. */
  poll(): Promise<void> {
    return this.typing ? Promise.resolve() : this.sync()
  }

  /** The revision that is on screen, once it is all saved; `null` if it cannot be. */
  async savedRevision(): Promise<number | null> {
    if (this.batches.length > 0) await this.sync()
    return this.batches.length === 0 ? this.state.stored.revision : null
  }

  /** Writes the held edit over the changes that were shown. */
  override(): Promise<void> {
    const [{ stuck }, [batch]] = [this.state, this.batches]
    if (batch && stuck && 'hold' in stuck) {
      batch.holdToken = stuck.hold.holdToken
      // Later edits to the same fields were made by someone who has now chosen to override these.
      for (const later of this.batches.slice(1)) {
        if (clashes(batch.footprint, later.footprint))
          later.overrides = stuck.hold.unseen.map(({ revision }) => revision)
      }
    }
    this.set({ stuck: null })
    return this.sync()
  }

  /** Gives up the stuck edit, and the later ones that build on it. */
  discard(): Promise<void> {
    this.dropFirst(true)
    this.history.clear()
    this.set({ stuck: null, definition: this.replayed(this.state.stored.definition) })
    return this.sync()
  }

  private enqueue(
    ops: Op[],
    base: number,
    options: EditOptions,
    record: (reversal: { ops: Op[]; baseRevision: number }) => void,
  ): Phrase | null {
    const before = this.state.definition
    const definition = attempt(before, ops)
    if ('refusal' in definition) return definition.refusal
    if (jsonEqual(before, definition.value)) return null
    const footprint = footprintOf(before, ops)
    // While an own edit covers a field, others' changes to it are hidden, and so still unseen.
    const covering = this.batches.filter((batch) => !batch.quiet && clashes(batch.footprint, footprint))
    const baseRevision = Math.min(base, ...covering.map((batch) => batch.baseRevision))
    const last = this.batches.at(-1)
    if (options.mergeKey && last?.mergeKey === options.mergeKey && !last.sent) this.batches.pop()
    this.batches.push({ editId: randomId(), baseRevision, ops, footprint, sent: false, ...options })
    record({ ops: invertOps(before, ops), baseRevision })
    this.set({ definition: definition.value })
    clearTimeout(this.timer)
    this.typing = options.mergeKey !== undefined
    this.timer = setTimeout(() => this.sync(), options.mergeKey ? TYPING_PAUSE_MS : 0)
    return null
  }

  private async exchange(): Promise<void> {
    while (this.batches[0] && !this.state.stuck) {
      if (!(await this.send(this.batches[0]))) return
    }
    await this.fetchNews()
  }

  /** Returns false if the server could not be reached. */
  private async send(batch: Batch): Promise<boolean> {
    const { editId, baseRevision, ops, layout, holdToken, overrides = [] } = batch
    batch.sent = true
    this.set({})
    const seenRevisions = [...new Set([...this.seen, ...overrides])].filter(
      (revision) => revision > baseRevision,
    )
    const reply = await this.transport
      .send({ editId, baseRevision, ops: layout ? 'layout' : ops, holdToken, seenRevisions })
      .catch(() => UNREACHABLE)
    if (!reply.ok && PASSING.includes(reply.code)) {
      this.set({ offline: reply })
      return false
    }
    if (reply.ok && 'revision' in reply.value) return this.confirm(batch, reply.value.revision)
    if (batch.quiet) {
      this.dropFirst(false)
      this.set({ definition: this.replayed(this.state.stored.definition) })
      return true
    }
    if (!(await this.fetchNews())) return false
    if (!reply.ok) this.set({ stuck: { ops, refusal: reply } })
    else if ('held' in reply.value) this.set({ stuck: { ops, hold: reply.value.held } })
    return true
  }

  private async confirm(batch: Batch, revision: number): Promise<boolean> {
    const { stored } = this.state
    if (revision === stored.revision + 1 && batch.baseRevision <= stored.revision) {
      // Nobody came between, so the server holds exactly what is shown.
      this.seen.push(revision)
      this.dropFirst(false)
      this.set({
        offline: null,
        stored: { ...stored, revision, definition: applyOps(stored.definition, batch.ops) },
      })
      return true
    }
    if (!(await this.fetchNews())) return false
    if (this.batches[0] !== batch) return true
    // Written before a reload, and part of the page since.
    this.seen.push(revision)
    this.dropFirst(false)
    this.set({ definition: this.replayed(this.state.stored.definition) })
    return true
  }

  private async fetchNews(): Promise<boolean> {
    const { stored, offline } = this.state
    const reply = await this.transport.newsAfter(stored.revision).catch(() => UNREACHABLE)
    if (!reply.ok) {
      this.set({ offline: reply })
      return false
    }
    const { revision, publishedRevision, archived, changes } = reply.value
    if (revision === stored.revision) {
      const changed = publishedRevision !== stored.publishedRevision || archived !== stored.archived
      if (changed || offline) this.set({ offline: null, stored: { ...stored, publishedRevision, archived } })
      return true
    }
    const definition =
      reply.value.definition ??
      changes.reduce((draft, { ops }) => applyOps(draft, ops ?? []), stored.definition)
    const own = changes.filter((change) => this.batches.some(({ editId }) => editId === change.editId))
    this.seen.push(...own.map((change) => change.revision))
    this.batches = this.batches.filter(({ editId }) => !own.some((change) => change.editId === editId))
    this.set({
      offline: null,
      stored: { revision, publishedRevision, archived, definition },
      definition: this.replayed(definition),
      theirs: changes.findLast((change) => !own.includes(change)) ?? this.state.theirs,
    })
    return true
  }

  private dropFirst(withDependants: boolean): void {
    const dropped = this.batches.splice(0, 1)
    if (!withDependants) return
    this.batches = this.batches.filter((batch) => {
      const depends = dropped.some(({ footprint }) => clashes(footprint, batch.footprint))
      if (depends) dropped.push(batch)
      return !depends
    })
  }

  /** An edit that no longer applies is not shown, but stays queued: the server will say why. */
  private replayed(stored: Definition): Definition {
    return this.batches.reduce((definition, { ops }) => {
      const result = attempt(definition, ops)
      return 'value' in result ? result.value : definition
    }, stored)
  }

  private set(change: Partial<DraftState>): void {
    const oldest = Math.min(...this.batches.map(({ baseRevision }) => baseRevision))
    this.state = {
      ...this.state,
      ...change,
      unsaved: this.batches.length,
      survivesReload: this.storage.save({
        batches: this.batches,
        seen: this.seen.filter((revision) => revision > oldest),
      }),
      canUndo: this.history.undo.length > 0,
      canRedo: this.history.redo.length > 0,
    }
    for (const listener of this.listeners) listener()
  }
}

function attempt(definition: Definition, ops: Op[]): { value: Definition } | { refusal: Phrase } {
  try {
    return { value: applyOps(definition, ops) }
  } catch (error) {
    if (isAppError(error)) return { refusal: error.phrase }
    throw error
  }
}

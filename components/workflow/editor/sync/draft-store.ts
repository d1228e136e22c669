import { failureOfAction, UNREACHABLE } from '@/components/ui/outcome'
import type { ErrorCode } from '@/lib/base/error-codes'
import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Definition } from '@/lib/workflow/definition'
import { carried } from '@/lib/workflow/edits/merge'
import type { Side } from '@/lib/workflow/edits/merge-values'
import type { Op } from '@/lib/workflow/edits/ops'
import { idsOf, renamesIn, traced } from '@/lib/workflow/edits/renames'
import { accepted, opsOf, settled, untouched, type Work } from '@/lib/workflow/edits/work'
import type { DraftState, StoredDraft, Transport } from './draft-state'
import { emptyQueue, type Flight, type QueueStorage, randomId, type SavedQueue } from './queue-storage'
import { UndoHistory } from './undo-history'
import { attempt, caughtUp, replayed, restored, toSave } from './unsaved'

interface EditOptions {
  /** Edits in a row with the same key are one change, as typing is. */
  mergeKey?: string
  /** Housekeeping that nobody asked for, and so nobody can undo. */
  quiet?: boolean
  layout?: boolean
}

const TYPING_PAUSE_MS = 600
/** Past this many, the rest waits for the next poll. */
const MOST_ROUNDS = 20
/** Failures that say nothing about the edit itself. */
const PASSING: ErrorCode[] = ['unreachable', 'internal', 'unauthenticated', 'starting']
const RESTORING: Phrase = {
  en: 'Your earlier changes are still being merged. You can edit again once the server answers.',
  zh: '正在合并您之前的修改，服务器响应后即可继续编辑。',
}

/** The editor's copy of a draft: shows each edit at once, merges others' into it, and sends what differs. */
export class DraftStore {
  private state: DraftState
  private work: Work
  private ops: Op[] = []
  private queue = emptyQueue()
  /** What other pages left unsent. Each is taken up once there is no other work. */
  private waiting: SavedQueue[] = []
  private readonly history = new UndoHistory()
  private readonly listeners = new Set<() => void>()
  private readonly transport: Transport
  private readonly storage: QueueStorage
  private working: Promise<void> = Promise.resolve()
  private timer: ReturnType<typeof setTimeout> | undefined
  private typing: string | undefined
  private lastKey: string | undefined
  /** The work that the server refused. Any other is worth a try. */
  private refused: Definition | null = null

  constructor(stored: StoredDraft, transport: Transport, storage: QueueStorage) {
    this.transport = transport
    this.storage = storage
    this.work = untouched(stored.definition)
    this.state = {
      ...{ stored, definition: stored.definition, unsaved: 0, survivesReload: true },
      ...{ offline: null, refusal: null, theirs: null, clashes: [], yielded: [], renames: [] },
      ...{ canUndo: false, canRedo: false },
    }
  }

  readonly getState = (): DraftState => this.state

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** Picks up the edits that an earlier page left unsent. */
  resume(): void {
    this.waiting.push(...this.storage.adopt())
    const next = this.restoring()
    if (next?.revision === this.state.stored.revision) this.restore(next, this.work.stored)
    else if (next) this.set({})
  }

  /** Returns why the ops do not apply, or `null` when they did. */
  edit(ops: Op[], { mergeKey, quiet, layout }: EditOptions = {}): Phrase | null {
    if (this.restoring()) return RESTORING
    const [before, result, wasIdle] = [this.work.mine, attempt(this.work, ops), this.isIdle()]
    if ('refusal' in result) return result.refusal
    const { work } = result
    if (jsonEqual(before, work.mine)) return null
    this.work = work
    this.history.noteRenames(renamesIn(ops))
    if (!quiet) this.history.record(before, work.mine, renamesIn(ops), mergeKey)
    // A gesture on its own is sent as it was made, which reads best in the history.
    if (wasIdle && !mergeKey) this.launch(ops, layout)
    else if (!mergeKey || mergeKey !== this.lastKey || this.queue.count === 0) this.queue.count++
    this.change(this.work, {}, mergeKey)
    return null
  }

  step(direction: 'undo' | 'redo'): void {
    const result = this.restoring() ? null : this.history.step(direction, this.work)
    if (!result) return
    this.queue.count++
    this.change(result.work, { yielded: [...this.state.yielded, ...result.yielded] })
  }

  /** With those of nodes whose deletion is unsaved: a new node under such an id would count as that node. */
  takenIds(): Set<string> {
    const { base, trail } = this.work
    const sent = this.queue.flight?.ops.flatMap((op) =>
      op.op === 'add_node' ? (traced(op.node.id, trail) ?? []) : [],
    )
    return new Set([...idsOf(this.state.definition, base), ...(sent ?? [])])
  }

  /** Settles one clash, and nothing else. */
  decide(clashId: string, side: Side): Promise<void> {
    const { work } = this
    // Twice, since another clash may have hung on an edge that went with this one.
    const next = settled(settled(work, (id) => (id === clashId ? side : undefined)))
    if (side === 'mine') this.queue.overrides = true
    // From the old base, so that undoing it asks again.
    else this.history.record(work.mine, carried(next.base, work.base, next.mine))
    this.change(next, {})
    return this.sync()
  }

  /** Gives up all that is unsaved. Undo brings it back. */
  discard(): void {
    if (this.queue.flight) return
    const back = new Map([...this.work.renamed].map(([stored, shown]) => [shown, stored]))
    this.history.noteRenames([back])
    this.history.record(this.work.mine, this.work.stored, [back])
    this.change(untouched(this.work.stored), {})
  }

  retry(): Promise<void> {
    this.refused = null
    return this.sync()
  }

  dismissYielded(): void {
    this.set({ yielded: [] })
  }

  /** Sends what is waiting and fetches what is new. One exchange runs at a time. */
  sync(): Promise<void> {
    clearTimeout(this.timer)
    this.typing = undefined
    this.working = this.working.catch(() => {}).then(() => this.exchange())
    return this.working
  }

  /** As `sync`, but leaves typing to its pause, so that a sentence is one revision. */
  poll(): Promise<void> {
    return this.typing ? Promise.resolve() : this.sync()
  }

  /** The revision that is on screen, once it is all saved; `null` if it cannot be. */
  async savedRevision(): Promise<number | null> {
    if (this.state.unsaved > 0) await this.sync()
    return this.state.unsaved === 0 ? this.state.stored.revision : null
  }

  private change(work: Work, change: Partial<DraftState>, mergeKey?: string): void {
    this.work = work
    this.set(change)
    clearTimeout(this.timer)
    this.typing = this.lastKey = mergeKey
    this.timer = setTimeout(() => this.sync(), mergeKey ? TYPING_PAUSE_MS : 0)
  }

  private async exchange(): Promise<void> {
    let informed = false
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const next = this.restoring()
      if (next) {
        if (!(await this.takeUp(next))) return
        informed = false
      }
      const sendable =
        this.ops.length > 0 && this.work.clashes.length === 0 && this.refused !== this.work.mine
      if (!this.queue.flight && sendable && !this.typing) {
        this.launch(this.ops)
        this.set({})
      }
      const outcome = this.queue.flight ? await this.send(this.queue.flight) : 'nothing'
      if (outcome === 'offline' || (outcome === 'nothing' && informed)) return
      if (outcome === 'answered') continue
      if (!(await this.fetchNews())) return
      informed = true
    }
  }

  private async send(flight: Flight): Promise<'answered' | 'stale' | 'offline'> {
    const [{ editId, ops, layout }, { stored }, sent] = [flight, this.state, this.work.mine]
    const edit = { editId, baseRevision: stored.revision, overrides: this.queue.overrides }
    const reply = await this.transport.send({ ...edit, ops: layout ? 'layout' : ops }).catch(failureOfAction)
    if (!reply.ok && PASSING.includes(reply.code)) {
      this.set({ offline: reply })
      return 'offline'
    }
    this.queue.flight = null
    if (reply.ok) {
      this.work = accepted(this.work, ops)
      this.set({ offline: null, refusal: null, stored: { ...stored, revision: reply.value.revision } })
      return 'answered'
    }
    const stale = reply.code === 'stale-revision'
    // What was changed after it left has not been tried yet.
    if (!stale && this.queue.count === 0) this.refused = sent
    this.queue.count += flight.count
    this.set({ offline: null, ...(!stale && { refusal: reply }) })
    return stale ? 'stale' : 'answered'
  }

  private async fetchNews(): Promise<boolean> {
    const reply = await this.transport.newsAfter(this.state.stored.revision).catch(() => UNREACHABLE)
    if (!reply.ok) {
      this.set({ offline: reply })
      return false
    }
    const { stored, offline, yielded, theirs } = this.state
    const { revision, publishedRevision, archived, changes } = reply.value
    if (revision === stored.revision) {
      const changed = publishedRevision !== stored.publishedRevision || archived !== stored.archived
      if (changed) this.refused = null
      if (changed || offline) this.set({ offline: null, stored: { ...stored, publishedRevision, archived } })
      return true
    }
    // An edit that was made meanwhile is on the old revision, and must be answered first.
    if (this.queue.flight) return true
    const caught = caughtUp(this.work, reply.value, this.queue)
    this.work = caught.work
    this.queue.causes = caught.causes
    this.history.noteRenames(caught.moves)
    this.set({
      offline: null,
      stored: { ...stored, revision, publishedRevision, archived },
      yielded: [...yielded, ...caught.yielded],
      theirs: changes.findLast(({ editId }) => !editId?.startsWith(this.queue.writer)) ?? theirs,
    })
    return true
  }

  /** Goes back to the revision that the work was made on, from where it is merged like any other. */
  private async takeUp(saved: SavedQueue): Promise<boolean> {
    const reply = await this.transport.read(saved.revision).catch(() => UNREACHABLE)
    if (reply.ok) this.restore(saved, reply.value.definition)
    else if (PASSING.includes(reply.code)) this.set({ offline: reply })
    // The revision is gone, as after a restore from a backup.
    else
      this.restore(
        { ...saved, revision: this.state.stored.revision, flight: null, toBase: [] },
        this.work.stored,
      )
    return reply.ok || !PASSING.includes(reply.code)
  }

  private restore(saved: SavedQueue, stored: Definition): void {
    const { revision, writer, flight, count, overrides, causes } = saved
    this.waiting.shift()
    this.queue = { writer, flight, count, overrides, causes }
    this.work = restored(stored, saved)
    this.set({ stored: { ...this.state.stored, revision } })
  }

  private launch(ops: Op[], layout?: boolean): void {
    const { writer, count } = this.queue
    this.queue.flight = { editId: `${writer}.${randomId()}`, ops, count: Math.max(count, 1), layout }
    this.queue.count = 0
    this.work = { ...this.work, trail: [] }
  }

  private isIdle(): boolean {
    return !this.queue.flight && this.ops.length === 0 && this.work.clashes.length === 0
  }

  private restoring(): SavedQueue | undefined {
    return this.isIdle() ? this.waiting[0] : undefined
  }

  private set(change: Partial<DraftState>): void {
    const { work } = this
    const stored = { ...(change.stored ?? this.state.stored), definition: work.stored }
    this.ops = opsOf(work)
    const [idle, next] = [this.isIdle(), this.restoring()]
    if (idle) this.queue = emptyQueue()
    const queues = [...(idle ? [] : [toSave(work, this.ops, this.queue, stored.revision)]), ...this.waiting]
    this.state = {
      ...this.state,
      ...change,
      ...(idle && { refusal: null }),
      stored,
      definition: next ? replayed(work.mine, next.edits).mine : work.mine,
      unsaved: queues.reduce((sum, { count, flight }) => sum + Math.max(count + (flight?.count ?? 0), 1), 0),
      clashes: work.clashes.map((clash) => ({ ...clash, cause: this.queue.causes[clash.id] })),
      renames: this.history.renames,
      survivesReload: this.storage.save(queues),
      canUndo: this.history.undo.length > 0,
      canRedo: this.history.redo.length > 0,
    }
    for (const listener of this.listeners) listener()
  }
}

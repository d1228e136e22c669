import { db, type Transaction } from '@/lib/platform/db/client'
import type { Entry, Stored } from './entries'
import { appendEntries, type Conversation, withConversation } from './store'
import { renewLease, type TurnKey } from './turn-state'

const BEAT_MS = 150
const QUIET_BEAT_MS = 1000

/** A turn in the process that runs it. Its state is in the database, so any process can show or stop it. */
export class RunningTurn {
  private readonly ended = new AbortController()
  readonly signal: AbortSignal = this.ended.signal
  /** The reply that is arriving. */
  partial = ''
  /** One write at a time, so that a late beat cannot bring back a reply that has been stored whole. */
  private writing: Promise<unknown> = Promise.resolve()

  constructor(
    readonly conversation: Conversation,
    readonly key: TurnKey,
    readonly entries: Stored[],
  ) {
    void this.beat()
  }

  /** Throws if the turn has been stopped, so that nothing of it is stored afterwards. */
  write<Result>(change: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.inOrder(() =>
      withConversation(this.key.conversationId, async (tx) => {
        if (!(await renewLease(tx, this.key, this.partial))) this.close()
        this.signal.throwIfAborted()
        return change(tx)
      }),
    )
  }

  async add(entry: Entry, alongWith?: (tx: Transaction) => Promise<unknown>): Promise<void> {
    const stored = await this.write(async (tx) => {
      await alongWith?.(tx)
      return appendEntries(tx, this.key, [entry])
    })
    this.entries.push(...stored)
  }

  close(): void {
    this.ended.abort()
  }

  private inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.writing.then(work)
    this.writing = done.catch(() => {})
    return done
  }

  private async beat(): Promise<void> {
    let [sent, quiet] = ['', 0]
    while (!this.signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, BEAT_MS).unref())
      quiet += BEAT_MS
      if (this.signal.aborted || (sent === this.partial && quiet < QUIET_BEAT_MS)) continue
      sent = this.partial
      quiet = 0
      // A database that is away for a moment does not end the turn; the lease decides that.
      if (!(await this.inOrder(() => renewLease(db(), this.key, this.partial)).catch(() => true)))
        this.close()
    }
  }
}

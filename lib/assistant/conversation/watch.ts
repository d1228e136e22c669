import { setTimeout as sleep } from 'node:timers/promises'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { settledLastTurn, storedTurn } from './turn-state'
import { type ConversationView, getConversation } from './view'

/** A `view` holds only the last turn. `partial` is the whole of the reply so far. */
export type ConversationEvent = { view: ConversationView } | { partial: string }

const LOOK_MS = 120
/** Something is sent this often, or a proxy would close the connection while a model thinks. */
const MOST_QUIET_LOOKS = 100

/** Follows the last turn until it is no longer running. */
export async function* watchConversation(
  actor: Actor,
  conversationId: string,
  signal: AbortSignal,
): AsyncGenerator<ConversationEvent> {
  let [shown, partial, quiet] = ['', '', 0]
  while (!signal.aborted) {
    const turn = await settledLastTurn(conversationId)
    const count = await db().conversationMessage.count({ where: { conversationId } })
    const [state, text] = [
      `${turn?.number} ${turn?.status} ${count}`,
      storedTurn.partial.read(turn?.partialJson) ?? '',
    ]
    if (state !== shown) {
      const view = await getConversation(actor, conversationId)
      yield { view: { ...view, turns: view.turns.slice(-1) } }
      if (view.turns.at(-1)?.status !== 'running') return
    } else if (text !== partial || ++quiet % MOST_QUIET_LOOKS === 0) yield { partial: text }
    shown = state
    partial = text
    await sleep(LOOK_MS)
  }
}

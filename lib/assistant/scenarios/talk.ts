import type { Actor } from '@/lib/platform/accounts/roles'
import { createConversation } from '../conversation/store'
import { startTurn } from '../conversation/turns'
import { type ConversationView, getConversation, type TurnView } from '../conversation/view'

export interface Said extends TurnView {
  /** What the assistant wrote in this turn. */
  text: string
  view: ConversationView
}

export interface Talk {
  id: string
  /** Takes one turn to its end. A string is a message. */
  say(request: string | object): Promise<Said>
}

export async function talk(actor: Actor, workflowId?: string): Promise<Talk> {
  const { id } = await createConversation(actor, { workflowId })
  return {
    id,
    async say(request) {
      const { finished } = await startTurn(
        actor,
        id,
        typeof request === 'string' ? { text: request } : request,
      )
      await finished
      const view = await getConversation(actor, id)
      const turn = view.turns.at(-1) as TurnView
      const text = turn.entries.flatMap((entry) => (entry.kind === 'reply' ? entry.text : [])).join('\n')
      return { ...turn, text, view }
    },
  }
}

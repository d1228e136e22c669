import { useEffect, useRef, useState } from 'react'
import type { UploadedFile } from '@/lib/assistant/conversation/files'
import type { ConversationSummary } from '@/lib/assistant/conversation/store'
import type { ConversationView } from '@/lib/assistant/conversation/view'
import type { ConversationEvent } from '@/lib/assistant/conversation/watch'
import { type Failure, getJson, type Outcome, sendJson, UNREACHABLE, upload } from '../ui/outcome'
import { usePolling } from '../ui/use-polling'

export interface Chat {
  id: string | null
  view: ConversationView | null
  running: boolean
  /** Why the conversation could not be read. */
  failure: Failure | null
  startTurn(request: object): Promise<Outcome>
  stop(): Promise<Outcome>
  upload(file: File): Promise<Outcome<UploadedFile>>
  decide(proposalId: string, decision: 'accept' | 'reject', holdToken?: string): Promise<Outcome>
}

const RECONNECT_MS = 2000
/** Questions get answered on other pages. */
const QUESTIONS_MS = 10_000

export const conversationUrl = (id: string): string => `/api/v1/conversations/${encodeURIComponent(id)}`

/** One conversation. Without `openId` it is stored when first used, and `onCreated` is told. */
export function useConversation(
  openId: string | null,
  workflowId: string | null,
  onCreated: (id: string) => void,
): Chat {
  const [loaded, setView] = useState<ConversationView | null>(null)
  const [failed, setFailed] = useState<{ id: string; failure: Failure } | null>(null)
  const [cutOff, setCutOff] = useState(false)
  const view = loaded?.id === openId ? loaded : null
  const failure = failed?.id === openId ? failed.failure : null
  const runningTurn = view?.turns.find(({ status }) => status === 'running')?.number
  const current = useRef({ openId, requests: 0 })
  current.current.openId = openId

  /** A slow reply does not replace that of a later request, or another conversation. */
  async function show(id: string, reply: Promise<Outcome<ConversationView>>): Promise<Outcome> {
    const request = ++current.current.requests
    const outcome = await reply
    if (outcome.ok && request === current.current.requests && id === current.current.openId)
      setView(outcome.value)
    return outcome
  }

  async function reload(id = openId): Promise<void> {
    if (id === null) return
    const outcome = await show(id, getJson(conversationUrl(id)))
    setFailed(outcome.ok ? null : { id, failure: outcome })
    if (outcome.ok) setCutOff(false)
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: `reload` depends on the id alone.
  useEffect(() => void reload(), [openId])
  const lost = (cutOff && runningTurn !== undefined) || failure?.code === UNREACHABLE.code
  usePolling(lost ? RECONNECT_MS : view?.questions.length && !runningTurn ? QUESTIONS_MS : null, () =>
    reload(),
  )

  useEffect(() => {
    if (openId === null || runningTurn === undefined || cutOff) return
    const events = new EventSource(`${conversationUrl(openId)}/events`)
    events.onmessage = ({ data }) => {
      const event: ConversationEvent = JSON.parse(data)
      const turn = 'view' in event ? event.view.turns[0] : undefined
      // Another tab has begun a later turn, so how this one ended is not in the event.
      if (turn && turn.number !== runningTurn) return setCutOff(true)
      if (turn && turn.status !== 'running') events.close()
      setView((now) => now && withEvent(now, event))
    }
    events.onerror = () => setCutOff(true)
    return () => events.close()
  }, [openId, runningTurn, cutOff])

  async function stored<Value>(work: (id: string) => Promise<Outcome<Value>>): Promise<Outcome<Value>> {
    if (current.current.openId !== null) return work(current.current.openId)
    const created = await sendJson<{ id: string }>('/api/v1/conversations', { workflowId })
    if (!created.ok) return created
    current.current.openId = created.value.id
    onCreated(created.value.id)
    return work(created.value.id)
  }

  /** Reads the conversation again afterwards: a refusal may mean that another tab has moved it on. */
  const post = (url: (id: string) => string, body?: object): Promise<Outcome> =>
    stored(async (id) => {
      const outcome = await sendJson(url(id), body)
      await reload(id)
      return outcome
    })

  return {
    id: openId,
    view,
    failure,
    running: runningTurn !== undefined,
    startTurn: (request) => post((id) => `${conversationUrl(id)}/turns`, request),
    stop: () => post((id) => `${conversationUrl(id)}/stop`),
    upload: (file) => stored((id) => upload(`${conversationUrl(id)}/files`, file)),
    decide: (proposalId, decision, holdToken) =>
      post(() => `/api/v1/proposals/${proposalId}/${decision}`, { holdToken }),
  }
}

function withEvent(now: ConversationView, event: ConversationEvent): ConversationView {
  if ('partial' in event) {
    return {
      ...now,
      turns: now.turns.map((turn) => (turn.status === 'running' ? { ...turn, ...event } : turn)),
    }
  }
  const [latest] = event.view.turns
  if (!latest || event.view.id !== now.id) return now
  const earlier = now.turns.filter(({ number }) => number < latest.number)
  return { ...event.view, turns: [...earlier, latest] }
}

/** Read again when a conversation gets its title or is left. `null` until it has been read. */
export function useConversationList(workflowId: string | null, chat: Chat): ConversationSummary[] | null {
  const [list, setList] = useState<ConversationSummary[] | null>(null)
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are what changes the list.
  useEffect(() => {
    const left = new AbortController()
    const query = workflowId === null ? '' : `?${new URLSearchParams({ workflowId })}`
    void getJson<{ conversations: ConversationSummary[] }>(`/api/v1/conversations${query}`, left.signal).then(
      (outcome) => outcome.ok && setList(outcome.value.conversations),
    )
    return () => left.abort()
  }, [workflowId, chat.id, chat.view?.title])
  return list
}

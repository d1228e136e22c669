import type { Message, ToolCall } from '@/lib/platform/models/types'
import type { ReplyEntry, Stored } from './entries'
import { fence } from './fence'

/** The newest summary, and the entries that it does not stand in for. */
export function inContext(entries: Stored[]): { summary: string | null; recent: Stored[] } {
  const summary = entries.findLast((entry) => entry.kind === 'summary')
  return {
    summary: summary?.text ?? null,
    recent: entries.filter(({ seq }) => seq > (summary?.through ?? 0)),
  }
}

/** The conversation as the model gets it. */
export function historyOf(entries: Stored[]): Message[] {
  const { summary, recent } = inContext(entries)
  if (summary === null) return messagesOf(recent)
  // The request being worked on stays word for word, even when a long turn is compacted past it.
  const request = entries.findLast((entry) => entry.kind === 'user')
  const text = `The earlier conversation was summarised:\n${fence('summary', summary)}`
  return messagesOf([
    { kind: 'note', text, seq: 0, turn: 0 },
    ...(request && !recent.includes(request) ? [request] : []),
    ...recent,
  ])
}

export function messagesOf(entries: Stored[]): Message[] {
  const messages: Message[] = []
  // Some providers insist that the roles alternate.
  function say(text: string): void {
    const last = messages.at(-1)
    if (last?.role === 'user') last.text += `\n\n${text}`
    else messages.push({ role: 'user', text })
  }
  for (const entry of entries) {
    if (entry.kind === 'user') say([...entry.files.map(({ sent }) => sent), entry.text].join('\n\n').trim())
    if (entry.kind === 'note') say(`[Paicha] ${entry.text}`)
    if (entry.kind === 'reply')
      messages.push({
        role: 'assistant',
        text: entry.text,
        calls: callsOf(entry),
        reasoning: entry.reasoning,
      })
    if (entry.kind === 'result') {
      const { call, text, fault } = entry
      messages.push({ role: 'tool', callId: call.id, name: call.name, text, failed: Boolean(fault) })
    }
  }
  return messages
}

/** What was cut off is as long as a reply can be, and sending it back could fill the window. Its result quotes the end. */
function callsOf({ calls, cutOff }: ReplyEntry): ToolCall[] {
  return calls.map((call) => (cutOff && call === calls.at(-1) ? { ...call, argumentsText: '{}' } : call))
}

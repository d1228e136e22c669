import { hasCode, isAppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { toolsRefused, windowSmaller } from './errors'
import { askModel } from './gateway'
import { getModel, keyNeededAgain } from './manage'
import { endpointSchema } from './model-input'
import { withKey } from './models'
import { reportedLimits } from './providers/ask-window'
import type { Message, Reply, ReportedLimits, ToolOffer, Usage } from './types'

/** A local server may have to load the model first. */
const TEST_SECONDS = 90

const TOOL: ToolOffer = {
  name: 'connection.check',
  description: 'Checks the connection.',
  schema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
}

export interface TestResult {
  latencyMs: number
  usage: Usage
  /** False if the model answered without calling the tool: the assistant is then not shown to work. */
  calledTool: boolean
}

/** A real tool call and the answer to its result, as the assistant makes them. A failure is thrown, with its cause. */
export async function testModel(actor: Actor, id: string): Promise<TestResult> {
  const model = await getModel(actor, id)
  const started = performance.now()
  const ask = (messages: Message[], tools?: ToolOffer[]): Promise<Reply> =>
    askModel({ purpose: 'test', actor, model: id, messages, tools, timeoutSeconds: TEST_SECONDS })
  const askWithTool = (messages: Message[]): Promise<Reply> =>
    ask(messages, [TOOL]).catch(async (error: unknown) => {
      if (!isAppError(error) || !hasCode(error, 'model-request-refused', 'model-failed')) throw error
      // Tells a model without tools from a wrong name or address.
      await ask([{ role: 'user', text: 'Reply with the one word: OK' }]).catch(() => Promise.reject(error))
      throw toolsRefused(model, error.phrase)
    })

  const request: Message = {
    role: 'user',
    text: 'Call the tool with the word “ping”. Then reply with its result.',
  }
  const first = await askWithTool([request])
  const { text, calls, reasoning, servedWindow } = first
  if (servedWindow && servedWindow < model.contextWindow) throw windowSmaller(model, servedWindow)
  const results = calls.map(({ id: callId, name }): Message => ({ role: 'tool', callId, name, text: 'OK' }))
  const second =
    calls.length > 0 &&
    (await askWithTool([request, { role: 'assistant', text, calls, reasoning }, ...results]))
  const total = (key: keyof Usage): number => first.usage[key] + (second ? second.usage[key] : 0)
  return {
    latencyMs: Math.round(performance.now() - started),
    usage: { input: total('input'), output: total('output') },
    calledTool: calls.length > 0,
  }
}

/** Stores nothing. With `id` and no `apiKey` it uses that model's key, but only at that model's address. */
export async function askWindow(actor: Actor, input: unknown): Promise<ReportedLimits> {
  requireRole(actor, 'admin')
  const { id, apiKey, ...server } = parseWith(endpointSchema, input)
  if (!id || apiKey !== undefined) return reportedLimits({ ...server, apiKey: apiKey || null })
  const stored = await getModel(actor, id)
  if (stored.hasKey && stored.baseUrl !== server.baseUrl) throw keyNeededAgain()
  return reportedLimits({ ...server, apiKey: (await withKey(stored)).apiKey })
}

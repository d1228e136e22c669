import { isAppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { Mask } from '@/lib/platform/secrets/mask'
import { openAllSecrets } from '@/lib/platform/secrets/secrets'
import { wasCut } from './cut-prompt'
import {
  calledInstead,
  cutOff,
  emptyReply,
  filtered,
  modelTimedOut,
  promptCut,
  promptTooLong,
  streamBroken,
} from './errors'
import { type Entry, openEntry } from './ledger'
import { type OpenModel, pickModel, withKey } from './models'
import type { Received } from './providers/send'
import { estimateText, estimateTokens, listMessageTexts } from './tokens'
import type { Message, ModelRequest, Reply } from './types'

/** A model on a CPU may be silent for minutes while it reads the prompt. */
const SILENCE_SECONDS = 280
const CALL_SECONDS = 1800
/** Finish reasons by which a provider says that it gave up half-way. */
const GAVE_UP = /error|abort|insufficient_system_resource/i

export function askModel(request: ModelRequest): Promise<Reply> {
  return askAndRead(request, (reply) => reply)
}

/** A whole reply's text: one that was cut off, or goes on to call a tool, is an error. */
export function askForText(request: ModelRequest): Promise<string> {
  return askAndRead(request, wholeText)
}

/** The schema goes in the prompt, since providers differ in what they can enforce, and is checked here. */
export async function askForJson<Value = unknown>({
  schema,
  ...request
}: ModelRequest & { schema: JsonObject }): Promise<Value> {
  const read = (await import('./json-reply')).jsonReader(schema)
  const demand = `Reply with one JSON value and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`
  const system = request.system ? `${request.system}\n\n${demand}` : demand
  return askAndRead({ ...request, system }, (reply) => read(wholeText(reply)) as Value)
}

export function wholeText({ text, calls, finish, usage }: Reply): string {
  if (finish === 'length') throw cutOff(usage.output)
  if (calls[0]) throw calledInstead(calls[0].name)
  return text
}

/** The one way to a model. What `read` throws is the call's outcome in the ledger. */
export async function askAndRead<Value>(
  request: ModelRequest,
  read: (reply: Reply) => Value,
): Promise<Value> {
  const entry: Entry = { estimated: false, requests: 0, outcome: 'ok' }
  const close = await openEntry(request)
  try {
    entry.model = await pickModel(request.purpose, request.model)
    const model = await withKey(entry.model)
    const reply = await exchange(model, await hideSecrets(request, model), entry)
    if (reply.finish === 'length') entry.outcome = 'reply-cut-off'
    return read(reply)
  } catch (error) {
    const { aborted, reason } = request.signal ?? {}
    const code = isAppError(error) ? error.code : 'failed'
    entry.outcome = aborted && !(isAppError(reason) && reason.code === 'timeout') ? 'cancelled' : code
    throw error
  } finally {
    await close(entry)
  }
}

async function exchange(model: OpenModel, request: ModelRequest, entry: Entry): Promise<Reply> {
  const estimate = estimateTokens(request)
  if (estimate >= model.contextWindow) throw promptTooLong(model, estimate)
  const { sendToProvider } = await import('./providers/send')
  const stop = new AbortController()
  const giveUpAfter = (seconds: number): NodeJS.Timeout =>
    setTimeout(() => stop.abort(modelTimedOut(model, seconds)), Math.min(seconds * 1000, 2 ** 31 - 1))
  const [deadline, silence] = [
    giveUpAfter(request.timeoutSeconds ?? CALL_SECONDS),
    giveUpAfter(SILENCE_SECONDS),
  ]
  try {
    const received = await sendToProvider(request, {
      model,
      estimate,
      signal: request.signal ? AbortSignal.any([request.signal, stop.signal]) : stop.signal,
      onBytes: () => silence.refresh(),
      onRequest() {
        entry.requests++
        silence.refresh()
      },
    })
    return judge(model, request, received, estimate, entry)
  } finally {
    clearTimeout(deadline)
    clearTimeout(silence)
    // Closes a stream that was left half read.
    stop.abort()
  }
}

function judge(
  model: OpenModel,
  request: ModelRequest,
  received: Received,
  estimate: number,
  entry: Entry,
): Reply {
  const { text, thought, reasoning, calls, finish, usage: told, cached, servedWindow } = received
  const written = [text, thought, ...calls.map(({ argumentsText }) => argumentsText)].join('')
  // A server that does not count says 0, and no prompt has 0 tokens.
  const counted = isCount(told.input) && told.input > 0 && isCount(told.output)
  const usage = counted ? (told as Reply['usage']) : { input: estimate, output: estimateText(written) }
  Object.assign(entry, { usage, estimated: !counted })
  if (wasCut(model, request, counted ? { ...usage, cached } : undefined, servedWindow))
    throw promptCut(model, Math.max(estimate, usage.input), usage.input, servedWindow)
  if (finish.unified === 'content-filter' || finish.raw === 'sensitive') throw filtered(model)
  if (GAVE_UP.test(finish.raw ?? '')) throw streamBroken(model)
  if (calls.length === 0 && text.trim() === '') throw emptyReply(model, usage.input, thought.trim() !== '')
  const isCut = finish.unified === 'length' || /length|max_tokens|context_window/.test(finish.raw ?? '')
  return {
    text,
    calls,
    finish: isCut ? 'length' : calls.length > 0 ? 'calls' : 'stop',
    usage,
    reasoning,
    servedWindow,
  }
}

function isCount(value: number | undefined): value is number {
  return value !== undefined && Number.isInteger(value) && value >= 0 && value < 2 ** 31
}

/** Shorter keys are stand-ins such as “ollama”, and ordinary words. */
const SHORTEST_REAL_KEY = 12

/** Templates cannot read secrets, but a value can still turn up in a pasted log or a tool's result. */
async function hideSecrets(request: ModelRequest, { apiKey }: OpenModel): Promise<ModelRequest> {
  const secrets = await openAllSecrets()
  const key = apiKey && apiKey.length >= SHORTEST_REAL_KEY ? [{ name: 'API key', value: apiKey }] : []
  const mask = new Mask([...secrets, ...key])
  const hide = (message: Message): Message => ({
    ...message,
    text: mask.text(message.text),
    ...(message.role === 'assistant' && {
      calls: message.calls?.map((call) => ({ ...call, argumentsText: mask.text(call.argumentsText) })),
      // Signed reasoning cannot be edited, so it is left out.
      reasoning: listMessageTexts(message).some((text) => mask.finds(text)) ? undefined : message.reasoning,
    }),
  })
  return {
    ...request,
    system: request.system && mask.text(request.system),
    messages: request.messages.map(hide),
  }
}

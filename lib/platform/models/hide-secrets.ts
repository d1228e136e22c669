import { Mask } from '@/lib/platform/secrets/mask'
import { openAllSecrets } from '@/lib/platform/secrets/secrets'
import type { OpenModel } from './models'
import { textsOf } from './tokens'
import type { Message, ModelRequest } from './types'

/** Shorter keys are stand-ins such as “ollama”, and ordinary words. */
const SHORTEST_REAL_KEY = 12

/** Templates cannot read secrets, but a value can still turn up in a pasted log or a tool's result. */
export async function hideSecrets(request: ModelRequest, { apiKey }: OpenModel): Promise<ModelRequest> {
  const secrets = await openAllSecrets()
  const key = apiKey && apiKey.length >= SHORTEST_REAL_KEY ? [{ name: 'API key', value: apiKey }] : []
  const mask = new Mask([...secrets, ...key])
  const hide = (message: Message): Message => ({
    ...message,
    text: mask.text(message.text),
    ...(message.role === 'assistant' && {
      calls: message.calls?.map((call) => ({ ...call, argumentsText: mask.text(call.argumentsText) })),
      // Signed reasoning cannot be edited, so it is left out.
      reasoning: textsOf(message).some((text) => mask.finds(text)) ? undefined : message.reasoning,
    }),
  })
  return {
    ...request,
    system: request.system && mask.text(request.system),
    messages: request.messages.map(hide),
  }
}

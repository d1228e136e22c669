import { isAppError } from '@/lib/base/errors'
import { sendGuarded } from '@/lib/platform/outbound/client'
import type { Hook } from './channel-schema'
import { failureIn, requestFor } from './hook-formats'
import { hiding, type Message, mayHaveArrived, type SendFailure } from './message'

const TIMEOUT_SECONDS = 20
const SHORTEST_KEY = 12

/** Null once the service has accepted the message. */
export async function sendHook(hook: Hook, message: Message): Promise<SendFailure | null> {
  const failure = await post(hook, message)
  const { pathname, searchParams } = new URL(hook.url)
  const keys = [...pathname.split('/'), ...searchParams.values()].filter(
    ({ length }) => length >= SHORTEST_KEY,
  )
  return failure && hiding([hook.url, hook.secret, ...keys], failure)
}

async function post(hook: Hook, message: Message): Promise<SendFailure | null> {
  let wentOut = false
  const onConnect = (): void => {
    wentOut = true
  }
  try {
    const request = requestFor(hook, message, Date.now())
    const { status, text } = await sendGuarded(request, {
      timeoutSeconds: TIMEOUT_SECONDS,
      setByAdmin: true,
      onConnect,
    })
    return failureIn(hook.kind, status, text)
  } catch (error) {
    if (!isAppError(error)) throw error
    if (error.kind !== 'unavailable') return { kind: 'refused', reason: error.phrase }
    // A plain webhook can tell a repeat by its idempotency key. A chat group would show both.
    if (wentOut && hook.kind !== 'webhook') return mayHaveArrived(error.phrase)
    return { kind: 'passing', reason: error.phrase }
  }
}

import { CODE_LIMITS } from './limits'

interface Slots {
  taken: number
  waiting: Set<() => void>
}

// On the global object because the web and worker bundles share one process, and so one bound.
const shared = globalThis as { paichaCodeSlots?: Record<string, Slots> }

/** Bounds the children that run at once. First come, first served. */
export async function inSlot<Value>(
  language: 'python' | 'javascript',
  signal: AbortSignal,
  work: () => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted()
  shared.paichaCodeSlots ??= {}
  shared.paichaCodeSlots[language] ??= { taken: 0, waiting: new Set() }
  const slots = shared.paichaCodeSlots[language]
  if (slots.taken < CODE_LIMITS.children) slots.taken++
  else await turn(slots, signal)
  try {
    return await work()
  } finally {
    const [next] = slots.waiting
    if (next) next()
    else slots.taken--
  }
}

function turn({ waiting }: Slots, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const leave = (): void => {
      waiting.delete(leave)
      signal.removeEventListener('abort', leave)
      if (signal.aborted) reject(signal.reason)
      else resolve()
    }
    waiting.add(leave)
    signal.addEventListener('abort', leave)
  })
}

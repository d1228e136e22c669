import { useMemo, useSyncExternalStore } from 'react'

const listeners = new Set<() => void>()
/** Holds what the browser refuses to store, as when storage is off or full, so that typing still works. */
const unstored = new Map<string, string | null>()

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  addEventListener('storage', listener)
  return () => {
    listeners.delete(listener)
    removeEventListener('storage', listener)
  }
}

function read(key: string): string | null {
  if (unstored.has(key)) return unstored.get(key) ?? null
  try {
    return localStorage.getItem(key)
  } catch {
    return null
  }
}

function parse<Value>(text: string | null): Value | null {
  try {
    return text === null ? null : JSON.parse(text)
  } catch {
    return null
  }
}

export function readStored<Value>(key: string): Value | null {
  return parse(read(key))
}

export function writeStored(key: string, value: unknown): void {
  const text = value === null ? null : JSON.stringify(value)
  try {
    if (text === null) localStorage.removeItem(key)
    else localStorage.setItem(key, text)
    unstored.delete(key)
  } catch {
    unstored.set(key, text)
  }
  for (const listener of listeners) listener()
}

export interface Stored<Value> {
  value: Value | null
  /** False when the value would not survive a reload. */
  kept: boolean
  update(change: (before: Value | null) => Value | null): void
}

/** State that survives a reload, in this browser. */
export function useStored<Value>(key: string): Stored<Value> {
  const text = useSyncExternalStore(
    subscribe,
    () => read(key),
    () => null,
  )
  return {
    value: useMemo(() => parse<Value>(text), [text]),
    kept: text !== null && !unstored.has(key),
    update: (change) => writeStored(key, change(readStored(key))),
  }
}

import { use, useState } from 'react'
import type { Outcome } from '@/components/ui/outcome'
import { type Draft, DraftOwner, useDraft } from '@/components/ui/use-draft'
import { mayHoldSecret } from '@/lib/base/without-secrets'

/** By the input's key. */
type Texts = Record<string, string>

/** What no draft keeps: a secret, and what was sent. It lasts until the page is loaded again. */
const inMemory = new Map<string, Texts>()

export interface TypedInput {
  draft: Draft<Texts>
  textOf(key: string): string
  set(key: string, text: string): void
  /** With `again`, what was sent stays in the form. */
  send<Value>(action: () => Promise<Outcome<Value>>, again?: boolean): Promise<Outcome<Value>>
}

export function useTypedInput(name: string): TypedInput {
  const place = `${use(DraftOwner)}.${name}`
  const draft = useDraft<Texts>(`input.${name}`)
  const [held, setHeld] = useState<Texts>(inMemory.get(place) ?? {})
  const texts = { ...held, ...draft.value }
  const hold = (next: Texts): void => {
    inMemory.set(place, next)
    setHeld(next)
  }
  return {
    draft,
    textOf: (key) => (Object.hasOwn(texts, key) ? (texts[key] ?? '') : ''),
    set(key, text) {
      const isKept = text !== '' && !mayHoldSecret(key, text)
      hold({ ...(inMemory.get(place) ?? held), [key]: isKept ? '' : text })
      draft.update((before) => {
        const entries = Object.entries({ ...before, [key]: text }).filter(([each]) => isKept || each !== key)
        return entries.length > 0 ? Object.fromEntries(entries) : null
      })
    },
    send(action, again) {
      if (!again) inMemory.delete(place)
      return draft.save(async () => {
        const outcome = await action()
        if (outcome.ok && again) hold(texts)
        return outcome
      })
    },
  }
}

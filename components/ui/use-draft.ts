'use client'

import { unstable_rethrow } from 'next/navigation'
import {
  createContext,
  createElement,
  type ReactNode,
  use,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useOptimistic,
} from 'react'
import { type Edit, edited, type FieldEdits, isOvertaken, isSame, withField } from './edit'
import type { Outcome } from './outcome'
import { useHydrated } from './use-hydrated'
import { readStored, useStored } from './use-stored'

export const DraftOwner = createContext<string | null>(null)

/** Keeps apart the drafts of people who share a browser. */
export function DraftsOf({ owner, children }: { owner: string; children: ReactNode }): ReactNode {
  return createElement(DraftOwner, { value: owner }, children)
}

export interface Draft<Value> {
  /** `null` until something is typed, and again once it is saved or discarded. */
  value: Value | null
  /** False when the value would not survive a reload. */
  kept: boolean
  saving: boolean
  update(change: (before: Value | null) => Value | null): void
  discard(): void
  /**
   * For `useAction`: the draft ends when `action` succeeds or redirects. If the typing went on meanwhile,
   * `rest` says what is left of it.
   */
  save<Result>(
    action: () => Promise<Outcome<Result>>,
    rest?: (now: Value, sent: Value) => Value | null,
  ): Promise<Outcome<Result>>
}

/** What this person has typed and not saved. It stays in the browser, so it is never for a secret. */
export function useDraft<Value>(name: string): Draft<Value> {
  const key = `paicha.draft.${use(DraftOwner)}.${name}`
  const { value, kept, update } = useStored<Value>(key)
  // The page is drawn again a moment after the reply. Until then it must not fall back to the old text.
  const [sending, setSending] = useOptimistic<Value | null>(null)
  const atRisk = value !== null && !kept
  useEffect(() => {
    if (!atRisk) return
    const warn = (event: Event): void => event.preventDefault()
    addEventListener('beforeunload', warn)
    return () => removeEventListener('beforeunload', warn)
  }, [atRisk])
  return {
    value: value ?? sending,
    kept,
    saving: sending !== null,
    update,
    discard: () => update(() => null),
    save(action, rest = (now) => now) {
      const sent = readStored<Value>(key)
      setSending(sent)
      return whenSaved(action, () =>
        update((now) => (now === null || sent === null ? now : isSame(now, sent) ? null : rest(now, sent))),
      )
    },
  }
}

/** A server action that redirects has succeeded, but never returns. */
export async function whenSaved<Result>(
  action: () => Promise<Outcome<Result>>,
  then: () => void,
): Promise<Outcome<Result>> {
  try {
    const outcome = await action()
    if (outcome.ok) then()
    return outcome
  } catch (error) {
    try {
      unstable_rethrow(error)
    } catch {
      then()
    }
    throw error
  }
}

export interface Editing<Value> {
  /** What was typed, or else what is saved. */
  value: Value
  draft: Draft<Edit<Value>>
  /** Someone saved another value since the typing began. Show `Overtaken`, and save nothing meanwhile. */
  overtaken: boolean
  set(value: Value): void
  keepMine(): void
  save<Result>(action: () => Promise<Outcome<Result>>): Promise<Outcome<Result>>
}

/** A draft of a change to something that is saved, and that others may change too. */
export function useEdit<Value>(name: string, saved: Value): Editing<Value> {
  const draft = useDraft<Edit<Value>>(name)
  return {
    value: draft.value ? draft.value.typed : saved,
    draft,
    overtaken: !draft.saving && isOvertaken(draft.value, saved),
    set: (typed) => draft.update((before) => edited(before, saved, typed)),
    keepMine: () => draft.update((before) => before && { ...before, base: saved }),
    save: (action) => draft.save(action, (now, sent) => ({ ...now, base: sent.typed })),
  }
}

export const FormDraft = createContext<Draft<FieldEdits> | null>(null)

interface FieldDraft {
  value: string
  overtaken: boolean
  set(value: string): void
  keepMine(): void
}

/** One field's part of its form's draft. `null` without a name, or in a form that keeps none. */
export function useFieldDraft(name: string | undefined, saved: string, textId?: string): FieldDraft | null {
  const form = use(FormDraft)
  const edit = (name && form?.value?.[name]) || null
  const change = (next: (before: Edit<string> | null) => Edit<string> | null): void => {
    if (name) form?.update((edits) => withField(edits, name, next(edits?.[name] ?? null)))
  }

  // It was saved after all, as when the reply was lost.
  const isSaved = edit?.typed === saved && !form?.saving
  const forget = useEffectEvent(() => change(() => null))
  useEffect(() => {
    if (isSaved) forget()
  }, [isSaved])

  // Typing that began before the scripts had loaded.
  const hydrated = useHydrated()
  const adopt = useEffectEvent(() => {
    const control = hydrated || !textId ? null : document.getElementById(textId)
    const isText = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement
    if (isText && control.value) change((before) => before ?? edited(null, saved, control.value))
  })
  useLayoutEffect(() => adopt(), [])

  if (!form || !name) return null
  return {
    value: edit ? edit.typed : saved,
    overtaken: !form.saving && isOvertaken(edit, saved),
    set: (typed) => change((before) => edited(before, saved, typed)),
    keepMine: () => change((before) => before && { ...before, base: saved }),
  }
}

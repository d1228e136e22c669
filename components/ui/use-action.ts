import { unstable_rethrow, useRouter } from 'next/navigation'
import { useState, useTransition } from 'react'
import { describeFaults } from '@/lib/base/field-faults'
import { type Phrase, verbatim } from '@/lib/base/language'
import { type Failure, failureOfAction, type Outcome, sendJson, upload } from './outcome'

export interface ActionState {
  pending: boolean
  failure: Failure | null
  /** A refusal is worded with the labels of `form`. */
  run<Value>(action: () => Promise<Outcome<Value>>, onDone?: (value: Value) => void, form?: ParentNode): void
}

/** Calls a server action, and keeps whether it is under way and why it failed. */
export function useAction(): ActionState {
  const [pending, startTransition] = useTransition()
  const [failure, setFailure] = useState<Failure | null>(null)
  return {
    pending,
    failure,
    run(action, onDone, form) {
      setFailure(null)
      startTransition(async () => {
        const outcome = await action().catch((error: unknown) => {
          // A redirect arrives as an error, which the router handles.
          unstable_rethrow(error)
          return failureOfAction(error)
        })
        if (outcome.ok) onDone?.(outcome.value)
        else setFailure(inFormWords(outcome, form ?? document.querySelector('dialog[open]') ?? document))
      })
    },
  }
}

export interface ResultState<Value> extends Omit<ActionState, 'run'> {
  /** What the last call gave. `null` from when the next one starts. */
  result: Value | null
  run(action: () => Promise<Outcome<Value>>): void
  forget(): void
}

/** For an action whose result is shown beside its control. */
export function useResult<Value>(): ResultState<Value> {
  const { run, ...state } = useAction()
  const [result, setResult] = useState<Value | null>(null)
  return {
    ...state,
    result,
    run(action) {
      setResult(null)
      run(action, setResult)
    },
    forget: () => setResult(null),
  }
}

/** The server names a member of its input, and the person knows the label of the control that it came from. */
function inFormWords(failure: Failure, form: ParentNode): Failure {
  if (!failure.fields?.length) return failure
  const labelOf = (name: string): Phrase | undefined => {
    const escaped = CSS.escape(name)
    const control = form.querySelector<HTMLInputElement>(`[data-field~="${escaped}"], [name="${escaped}"]`)
    const label = control?.getAttribute('aria-label') ?? control?.labels?.[0]?.textContent
    const group = control?.closest('fieldset[aria-label]')?.getAttribute('aria-label')
    return label ? verbatim(group ? `${group} · ${label}` : label) : undefined
  }
  return { ...failure, message: describeFaults(failure.fields, labelOf) }
}

/**
 * Sends JSON or a file to the API, and draws the page again. It lets a control sit on any page with no
 * actions passed down.
 */
export function useChange(): <Value>(path: string, body?: unknown) => Promise<Outcome<Value>> {
  const router = useRouter()
  return async <Value>(path: string, body?: unknown) => {
    const url = `/api/v1${path}`
    const outcome = await (body instanceof File ? upload<Value>(url, body) : sendJson<Value>(url, body))
    if (outcome.ok) router.refresh()
    return outcome
  }
}

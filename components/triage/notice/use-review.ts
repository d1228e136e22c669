import { useEffect, useOptimistic, useState } from 'react'
import type { FormValues } from '@/components/ui/action-form'
import { type Failure, getJson, type Outcome } from '@/components/ui/outcome'
import { useDraft, whenSaved } from '@/components/ui/use-draft'
import type { NewNotice, StoredNotice } from '@/lib/triage/notices/notices'

interface Waiting {
  id: string
  /** Details that the analyst had already entered, which stand. */
  typed: FormValues
}

export interface Review {
  /** `notice` is `null` while it is being fetched again, or when that failed. */
  current: (Waiting & { notice: (NewNotice & Partial<StoredNotice>) | null; failure: Failure | null }) | null
  /** How many more notices wait behind it. */
  others: number
  open(notice: NewNotice, typed: FormValues): void
  retry(): void
  /** For `useAction`. */
  confirm(action: () => Promise<Outcome>): Promise<Outcome>
  close(): void
}

export function reviewDrafts(noticeId: string): Record<'terms' | 'flaws', string> {
  return { terms: `notice.${noticeId}`, flaws: `notice.${noticeId}.flaws` }
}

/** The notices that this person has had read, and has neither confirmed nor discarded. The server holds their text. */
export function useReview(): Review {
  const list = useDraft<Waiting[]>('notices')
  const [shown, setShown] = useState<{ id: string; notice?: NewNotice; failure?: Failure } | null>(null)
  // A confirmed one stays on show until its triage opens.
  const [leaving, setLeaving] = useOptimistic<Waiting | undefined>(undefined)
  // One that another tab opens must not take this one's place.
  const current = leaving ?? list.value?.find(({ id }) => id === shown?.id) ?? list.value?.at(-1)
  const id = current?.id
  const loaded = shown?.id === id ? shown : null
  const names = reviewDrafts(id ?? '')
  const flaws = useDraft(names.flaws)
  const edits = [useDraft(names.terms), flaws]
  const withoutIt = (before: Waiting[] | null): Waiting[] | null => {
    const rest = before?.filter((each) => each.id !== id)
    return rest?.length ? rest : null
  }

  useEffect(() => {
    if (!id || loaded) return
    const control = new AbortController()
    void getJson<StoredNotice>(`/api/v1/notices/${id}`, control.signal).then((reply) => {
      if (!control.signal.aborted) setShown(reply.ok ? { id, notice: reply.value } : { id, failure: reply })
    })
    return () => control.abort()
  }, [id, loaded])

  return {
    current: current
      ? { ...current, notice: loaded?.notice ?? null, failure: loaded?.failure ?? null }
      : null,
    others: Math.max((list.value?.length ?? 0) - 1, 0),
    open(notice, typed) {
      // A notice that was never corrected, such as the wrong file, simply gives way.
      const replaced = edits.every(({ value }) => value === null) ? id : undefined
      setShown({ id: notice.id, notice })
      list.update((before) => [
        ...(before ?? []).filter((each) => each.id !== replaced),
        { id: notice.id, typed },
      ])
    },
    retry: () => setShown(null),
    close: () => {
      for (const edit of edits) edit.discard()
      list.update(withoutIt)
    },
    confirm(action) {
      setLeaving(current)
      return flaws.save(() => whenSaved(action, () => list.update(withoutIt)))
    },
  }
}

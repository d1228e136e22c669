import { useEffect, useEffectEvent, useRef, useState } from 'react'
import { useDraft } from '@/components/ui/use-draft'
import { type Renames, traced } from '@/lib/workflow/edits/renames'

/** Where a JSON box is: on a node, or on the edge between two. */
export interface BoxPlace {
  ids: string[]
  name: string
}

/** Text in a JSON box that the workflow cannot take yet. */
export interface TypedJson extends BoxPlace {
  label: string
  text: string
  /** The value from which the typing began. */
  base: unknown
}

export interface UnsavedJson {
  all: TypedJson[]
  /** Those whose box is not on screen. */
  hidden: TypedJson[]
  at(place: BoxPlace): TypedJson | undefined
  keep(typed: TypedJson): void
  drop(place: BoxPlace): void
  setShown(change: (keys: string[]) => string[]): void
}

export const keyOf = ({ ids, name }: BoxPlace): string => JSON.stringify([ids, name])

export function useUnsavedJson(workflowId: string, renames: Renames[]): UnsavedJson {
  const draft = useDraft<TypedJson[]>(`json.${workflowId}`)
  const [shown, setShown] = useState<string[]>([])
  const all = draft.value ?? []
  const without = (place: BoxPlace, list: TypedJson[] | null): TypedJson[] =>
    (list ?? []).filter((each) => keyOf(each) !== keyOf(place))

  const followed = useRef(0)
  const follow = useEffectEvent((steps: Renames[]) => {
    if (steps.length === 0 || all.length === 0) return
    draft.update(
      (list) =>
        list?.map((each) => ({ ...each, ids: each.ids.map((id) => traced(id, steps) ?? '') })) ?? null,
    )
  })
  useEffect(() => {
    follow(renames.slice(followed.current))
    followed.current = renames.length
  }, [renames])

  return {
    all,
    hidden: all.filter((each) => !shown.includes(keyOf(each))),
    at: (place) => all.find((each) => keyOf(each) === keyOf(place)),
    keep: (typed) => draft.update((list) => [...without(typed, list), typed]),
    drop: (place) =>
      draft.update((list) => {
        const rest = without(place, list)
        return rest.length > 0 ? rest : null
      }),
    setShown,
  }
}

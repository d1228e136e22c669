import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, use, useLayoutEffect, useState } from 'react'
import { Overtaken } from '@/components/ui/draft-notes'
import { readJson } from '@/components/ui/read-json'
import { usePhrase } from '@/i18n/use-phrase'
import { jsonEqual } from '@/lib/base/json'
import { mergeValues } from '@/lib/workflow/edits/merge-values'
import { useEditor } from '../editor-context'
import type { Bound } from './binding'
import { CodeBox } from './code-field'
import { keyOf } from './unsaved-json'

/** The node, or the two ends of the edge, that the form is about. */
export const FormSubject = createContext<string[]>([])

/** Passes on only what the workflow can take; other text is kept as a draft. `name` is unique in its form. */
export function JsonBox({
  name,
  label,
  value,
  onChange,
  objectOnly,
  tall,
}: Bound & { name: string; label: string; objectOnly?: boolean; tall?: boolean }): ReactNode {
  const t = useTranslations('unsavedJson')
  const say = usePhrase()
  const { store, unsavedJson } = useEditor()
  const place = { ids: use(FormSubject), name }
  const draft = unsavedJson.at(place)
  // Text that was taken stays as it was typed until the box is left.
  const [taken, setTaken] = useState<{ text: string; value: unknown } | null>(null)
  const pretty = JSON.stringify(value, null, 2) ?? ''

  const [key, { setShown }] = [draft && keyOf(draft), unsavedJson]
  useLayoutEffect(() => {
    if (!key) return
    setShown((keys) => [...keys, key])
    return () => setShown((keys) => keys.filter((each) => each !== key))
  }, [key, setShown])

  /** What has changed since the typing began is kept, unless the person has chosen to `overwrite` it. */
  function read(text: string) {
    const result = readJson(text, label, objectOnly)
    if (!result.ok) return { fault: result.message }
    const merged = mergeValues(
      [draft ? draft.base : value, result.value ?? (text.trim() ? null : value), value],
      'mine',
    )
    return { typed: result.value, merged: merged.value, overtaken: merged.differences.length > 0 }
  }

  function type(text: string, overwrite = false): void {
    const { fault, typed, merged, overtaken } = read(text)
    const before = store.getState().definition
    const fits = !fault && (overwrite || !overtaken)
    if (fits && typed !== undefined) onChange(merged)
    if (!fits || (store.getState().definition === before && !jsonEqual(merged, value))) {
      unsavedJson.keep({ ...place, label, text, base: draft ? draft.base : value })
      return
    }
    if (draft) unsavedJson.drop(place)
    setTaken({ text, value: typed === undefined ? value : typed })
  }

  function discard(): void {
    unsavedJson.drop(place)
    setTaken(null)
  }

  const { fault, overtaken } = draft ? read(draft.text) : { fault: undefined, overtaken: false }
  return (
    <div className="min-w-0 space-y-1" onBlurCapture={() => setTaken(null)}>
      <CodeBox
        label={label}
        syntax="json"
        tall={tall}
        value={draft?.text ?? (taken && jsonEqual(taken.value, value) ? taken.text : pretty)}
        onChange={(text = '') => type(text)}
      />
      {draft && overtaken && (
        <Overtaken theirs={pretty} onKeepMine={() => type(draft.text, true)} onUseTheirs={discard} />
      )}
      {draft && !overtaken && (
        <p role="status" className="text-danger text-xs">
          {fault ? say(fault) : t('unfit')}{' '}
          <button type="button" className="text-accent underline" onClick={discard}>
            {t('discard')}
          </button>
        </p>
      )}
    </div>
  )
}

import { type ReactNode, useState } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { readJson } from '../../ui/read-json'
import type { Bound } from './binding'
import { CodeBox } from './code-field'

/** Passes on only text that parses; the rest stays in the box, with its fault. */
export function JsonBox({
  label,
  value,
  onChange,
  objectOnly,
  tall,
}: Bound & { label: string; objectOnly?: boolean; tall?: boolean }): ReactNode {
  const say = usePhrase()
  const [typed, setTyped] = useState<{ text: string; value: unknown; fault: Phrase | null } | null>(null)
  const current = typed && jsonEqual(typed.value, value) ? typed : null

  function type(text = ''): void {
    const read = readJson(text, label, objectOnly)
    const complete = read.ok && read.value !== undefined
    setTyped({ text, value: complete ? read.value : value, fault: read.ok ? null : read.message })
    if (complete) onChange(read.value)
  }

  return (
    <div className="min-w-0 space-y-1" onBlurCapture={() => current?.fault || setTyped(null)}>
      <CodeBox
        label={label}
        syntax="json"
        tall={tall}
        value={current?.text ?? JSON.stringify(value, null, 2)}
        onChange={type}
      />
      {current?.fault && (
        <p role="status" className="text-danger text-xs">
          {say(current.fault)}
        </p>
      )}
    </div>
  )
}

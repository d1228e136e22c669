'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import { Button } from './button'

/** A browser takes seconds to lay out megabytes, so the rest waits until it is asked for. */
const SHOWN_AT_FIRST = 20_000

export function JsonView({ label, value }: { label: string; value: unknown }): ReactNode {
  return <TextView label={label} text={useMemo(() => JSON.stringify(value, null, 2) ?? '', [value])} />
}

export function TextView({ label, text }: { label: string; text: string }): ReactNode {
  const t = useTranslations('steps')
  const [whole, setWhole] = useState(false)
  return (
    <figure aria-label={label} className="space-y-1">
      <figcaption className="font-medium text-muted text-xs">{label}</figcaption>
      <pre className="whitespace-pre-wrap break-all rounded-md bg-subtle p-2.5 font-mono text-xs">
        {whole ? text : text.slice(0, SHOWN_AT_FIRST)}
      </pre>
      {!whole && text.length > SHOWN_AT_FIRST && (
        <Button size="small" onClick={() => setWhole(true)}>
          {t('showAll', { count: text.length })}
        </Button>
      )}
    </figure>
  )
}

import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import type { Difference } from '@/components/workflow/canvas/elements'
import { settingLabeller } from '@/components/workflow/editor/setting-labels'
import type { DifferenceRow } from './differences'
import { ValueChange } from './value-change'

const TONES: Record<Difference, Tone> = {
  added: 'good',
  removed: 'danger',
  changed: 'warning',
  moved: 'neutral',
}
const SHOWN_AT_FIRST = 50

export function DifferenceList({ rows }: { rows: DifferenceRow[] }): ReactNode {
  const t = useTranslations()
  const [all, setAll] = useState(false)
  const findLabel = settingLabeller(useLocale(), (key) => t(key))
  const labelOf = (name: string, type: DifferenceRow['type']): string => {
    const key = name.replace(/I18n$/, '')
    const label = findLabel(key, type ? { id: '', type } : undefined)
    if (!label) return name
    return key === name ? label : `${label} (中文 / EN)`
  }
  return (
    <>
      {rows.slice(0, all ? undefined : SHOWN_AT_FIRST).map(({ key, title, type, difference, fields }) => (
        <div key={`${difference} ${key}`} className="space-y-1.5">
          <h3 className="flex items-start gap-2 font-medium">
            <Badge tone={TONES[difference]}>{t(`canvas.${difference}`)}</Badge>
            <span className="min-w-0">{title ?? t('workflowForm.title')}</span>
          </h3>
          {fields.map((field) => (
            <ValueChange
              key={field.key}
              name={labelOf(field.key, type)}
              before={field.before}
              after={field.after}
              labels={[t('history.before'), t('history.after')]}
            />
          ))}
        </div>
      ))}
      {!all && rows.length > SHOWN_AT_FIRST && (
        <Button size="small" onClick={() => setAll(true)}>
          {t('problems.showAll', { count: rows.length })}
        </Button>
      )}
    </>
  )
}

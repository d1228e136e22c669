'use client'

import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import { useHydrated } from '@/components/ui/use-hydrated'
import { ViewCanvas } from '@/components/workflow/canvas/canvas'
import type { Definition } from '@/lib/workflow/definition'
import { DifferenceList } from './difference-list'
import { compare } from './differences'

/** Two revisions on one canvas, and their differences field by field. */
export function Comparison({ before, after }: { before: Definition; after: Definition }): ReactNode {
  const t = useTranslations()
  const language = useLocale()
  const hydrated = useHydrated()
  const [selected, setSelected] = useState<string | null>(null)
  const { rows, moved, elements, focus } = useMemo(
    () => compare(before, after, language),
    [before, after, language],
  )
  const shown = rows.filter(({ ids }) => selected === null || ids.includes(selected))
  return (
    <div className="grid min-h-0 flex-1 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="max-lg:h-96">
        {hydrated && (
          <ViewCanvas
            label={t('history.graph')}
            elements={elements}
            focus={focus}
            selected={selected}
            onSelect={setSelected}
          />
        )}
      </div>
      <section
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus.
        tabIndex={0}
        aria-label={t('history.differences')}
        className="min-h-0 space-y-4 overflow-y-auto p-4 -outline-offset-2 max-lg:border-t lg:border-l"
      >
        {shown.length === 0 && (
          <p className="text-muted">{t(selected === null ? 'history.same' : 'history.sameNode')}</p>
        )}
        <DifferenceList rows={shown} />
        {selected === null && moved > 0 && (
          <p className="text-muted">{t('history.moved', { count: moved })}</p>
        )}
      </section>
    </div>
  )
}

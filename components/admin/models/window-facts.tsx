import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { compactAt, isFarFrom } from '@/lib/platform/models/tokens'
import type { ModelInfo } from '@/lib/platform/models/types'

type Figures = Pick<ModelInfo, 'contextWindow' | 'contextWindowSource' | 'outputLimit' | 'catalog'>

/** The window with its source, and what follows from it. */
export function WindowFacts({
  contextWindow,
  contextWindowSource,
  outputLimit,
  catalog,
}: Figures): ReactNode {
  const t = useTranslations('models')
  const format = useFormatter()
  const listedBy = catalog?.listedBy ?? ''
  const source =
    contextWindowSource === 'catalog'
      ? t(catalog?.sameProvider ? 'fromCatalog' : 'fromMaker', { listedBy })
      : t(contextWindowSource === 'provider' ? 'fromProvider' : 'fromAdmin')
  const figures = [
    [t('contextWindow'), format.number(contextWindow)],
    [t('outputLimit'), outputLimit ? format.number(outputLimit) : t('notKnown')],
    [t('compactAt'), format.number(compactAt(contextWindow, outputLimit))],
  ]
  return (
    <div className="space-y-2">
      <dl className="grid grid-cols-3 items-end gap-x-4">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt className="text-muted text-xs">{name}</dt>
            <dd className="font-medium tabular-nums">{value}</dd>
          </div>
        ))}
      </dl>
      <p className="text-muted text-xs">{source}</p>
      {catalog && isFarFrom(contextWindow, catalog.contextWindow) && (
        <Callout tone="warning">
          {t(contextWindow < catalog.contextWindow ? 'farBelow' : 'farAbove', {
            catalog: format.number(catalog.contextWindow),
          })}
        </Callout>
      )}
    </div>
  )
}

'use client'

import { useFormatter, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { TextField } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import type { Outcome } from '@/components/ui/outcome'
import { useChange, useResult } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import type { CatalogStatus, Refresh } from '@/lib/platform/models/catalog/refresh'

export function CatalogCard({
  status: { url: storedUrl, models, refreshed },
  refresh,
}: {
  status: CatalogStatus
  refresh: (input: unknown) => Promise<Outcome<Refresh>>
}): ReactNode {
  const t = useTranslations('models')
  const [format, clock, change] = [useFormatter(), useClock(), useChange()]
  const { pending, failure, result, run } = useResult<Refresh>()
  const [url, setUrl] = useState(storedUrl)
  const changes = result?.changed.map(({ model, to }) => t('windowNow', { model, to: format.number(to) }))

  return (
    <Card title={t('catalog')}>
      <p className="text-muted">
        {refreshed
          ? t('catalogRefreshed', { models, origin: refreshed.origin, when: clock.moment(refreshed.at) })
          : t('catalogBundled', { models })}
      </p>
      <div className="flex flex-wrap items-end gap-2">
        <TextField
          label={t('catalogUrl')}
          className="min-w-56 flex-1"
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
        <Button busy={pending} onClick={() => run(() => refresh({ url }))}>
          {t('refresh')}
        </Button>
        <FileButton
          label={t('upload')}
          accept=".json"
          multiple={false}
          disabled={pending}
          onFiles={([file]) => file && run(() => change('/models/catalog/import', file))}
        />
      </div>
      <FailureNote failure={failure} />
      {result && (
        <Callout tone="good">
          {t('catalogRead', { models: result.models, skipped: result.skipped })}
          {[...new Set(changes)].map((line) => (
            <p key={line}>{line}</p>
          ))}
        </Callout>
      )}
    </Card>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { EditionSummary } from '@/lib/report/editions/list'
import { EditionList } from './edition-list'

export function PrepareButton({
  label,
  prepare,
}: {
  label: string
  prepare: () => Promise<Outcome>
}): ReactNode {
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  return (
    <>
      <Button className="w-full" busy={pending} disabled={!hydrated} onClick={() => run(prepare)}>
        {label}
      </Button>
      <FailureNote failure={failure} />
    </>
  )
}

export function RunEditions({
  editions,
  prepare,
}: {
  editions: EditionSummary[]
  prepare: (() => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('editions')
  const offered = editions.every(({ state }) => state === 'issued') && prepare
  if (editions.length === 0 && !offered) return null
  return (
    <Card title={t('signOff')} flush>
      <EditionList editions={editions} />
      {offered && (
        <div className="space-y-3 p-4">
          {editions.length === 0 && <p className="text-muted">{t('prepareHint')}</p>}
          <PrepareButton label={t('prepare')} prepare={offered} />
        </div>
      )}
    </Card>
  )
}

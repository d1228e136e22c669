'use client'

import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { useAction, useChange } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'

export function NewerInventories({ noticeId, names }: { noticeId: string; names: string[] }): ReactNode {
  const t = useTranslations('grid')
  const format = useFormatter()
  const change = useChange()
  const hydrated = useHydrated()
  const { pending, failure, run } = useAction()
  if (names.length === 0) return null
  return (
    <Callout tone="warning">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p>{t('newer', { names: format.list(names) })}</p>
        <Button
          size="small"
          busy={pending}
          disabled={!hydrated}
          onClick={() => run(() => change(`/notices/${noticeId}/comparison`))}
        >
          {t('matchNewer')}
        </Button>
      </div>
      <FailureNote failure={failure} />
    </Callout>
  )
}

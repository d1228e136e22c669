'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useRefreshWhile } from '@/components/ui/use-refresh-while'

export function StartFlaw({ start }: { start: () => Promise<Outcome> }): ReactNode {
  const t = useTranslations('notices')
  const { pending, failure, run } = useAction()
  return (
    <>
      <Button size="small" busy={pending} onClick={() => run(start)}>
        {t('start')}
      </Button>
      <FailureNote failure={failure} />
    </>
  )
}

/** Draws the page again while a triage is working by itself. */
export function RefreshWhile({ busy }: { busy: boolean }): ReactNode {
  useRefreshWhile(busy, 1000)
  return null
}

'use client'

import { Bell } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, type ButtonLook } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { useChange, useResult } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { Reminded } from '@/lib/triage/inbox/remind'

/** For a wrapping row: what came of it takes a line of its own. */
export function RemindButton({
  label,
  path,
  variant,
}: { label: string; path: string } & Pick<ButtonLook, 'variant'>): ReactNode {
  const t = useTranslations('inbox')
  const format = useFormatter()
  const change = useChange()
  const hydrated = useHydrated()
  const { pending, failure, result, run } = useResult<Reminded>()
  const remind = (): void => run(() => change(path))

  return (
    <>
      <Button size="small" variant={variant} busy={pending} disabled={!hydrated} onClick={remind}>
        {!pending && <Bell />}
        {label}
      </Button>
      {(failure || result) && (
        <div className="order-last w-full">
          <FailureNote failure={failure} />
          {result && (
            <Callout tone={result.unreached.length > 0 ? 'warning' : 'neutral'}>
              {result.queued > 0 ? t('reminded', { count: result.queued }) : t('justReminded')}{' '}
              {result.unreached.length > 0 && t('unreached', { names: format.list(result.unreached) })}
            </Callout>
          )}
        </div>
      )}
    </>
  )
}

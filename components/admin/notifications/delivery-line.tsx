'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { useAction, useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { ListedDelivery } from '@/lib/platform/notify/deliveries'

const TONES: Record<ListedDelivery['state'], Tone> = {
  pending: 'neutral',
  sending: 'neutral',
  delivered: 'good',
  failed: 'danger',
  dropped: 'neutral',
}

export function DeliveryLine({
  delivery: { id, event, to, state, tries, at, error },
  mayRetry,
  children,
}: {
  delivery: Omit<ListedDelivery, 'questionIds' | 'unitIds'>
  mayRetry: boolean
  children?: ReactNode
}): ReactNode {
  const t = useTranslations('notifications')
  const say = usePhrase()
  const clock = useClock()
  const change = useChange()
  const { pending, failure, run } = useAction()
  const retrying = error !== null && state === 'pending'
  const time = clock.moment(at)
  return (
    <div className="wrap-anywhere space-y-1">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <Badge tone={retrying ? 'warning' : TONES[state]}>
          {t(retrying ? 'retrying' : `states.${state}`)}
        </Badge>
        <span>{to}</span>
        <span className="mr-auto text-muted text-xs">
          {t(`events.${event}`)}
          {state !== 'sending' && ` · ${retrying ? t('nextTry', { tries, time }) : time}`}
        </span>
        {children}
        {error && mayRetry && state !== 'sending' && (
          <Button size="small" busy={pending} onClick={() => run(() => change(`/deliveries/${id}/retry`))}>
            {t('retry')}
          </Button>
        )}
      </div>
      {error && <p className="text-xs">{say(error)}</p>}
      <FailureNote failure={failure} />
    </div>
  )
}

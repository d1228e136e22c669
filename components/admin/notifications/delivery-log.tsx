'use client'

import { Send } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Card, EmptyState } from '@/components/ui/card'
import { ButtonLink, Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { Pager } from '@/components/ui/pager'
import { useAction } from '@/components/ui/use-action'
import { useRefreshWhile } from '@/components/ui/use-refresh-while'
import type { ListedDelivery } from '@/lib/platform/notify/deliveries'
import { DeliveryLine } from './delivery-line'

interface Props {
  items: ListedDelivery[]
  total: number
  inTrouble: number
  troubled: boolean
  page: number
  size: number
  retryAll: () => Promise<Outcome>
}

export function DeliveryLog({ items, inTrouble, troubled, retryAll, ...paging }: Props): ReactNode {
  const t = useTranslations('notifications')
  const { pending, failure, run } = useAction()
  const underWay = items.some(({ state }) => state === 'pending' || state === 'sending')
  useRefreshWhile(underWay, 3000)
  const hrefOf = (onlyTroubled: boolean, page = 1): string =>
    `/settings/notifications?page=${page}${onlyTroubled ? '&show=trouble' : ''}`
  const actions = (
    <>
      {(troubled || inTrouble > 0) && (
        <ButtonLink
          href={hrefOf(!troubled)}
          scroll={false}
          size="small"
          variant={troubled ? 'ghost' : 'danger'}
        >
          {troubled ? t('showAll') : t('inTrouble', { count: inTrouble })}
        </ButtonLink>
      )}
      {inTrouble > 1 && (
        <Button size="small" busy={pending} onClick={() => run(retryAll)}>
          {t('retryAll')}
        </Button>
      )}
    </>
  )
  return (
    <Card title={t('deliveries')} actions={actions} flush>
      <FailureNote failure={failure} />
      {items.length === 0 && <EmptyState icon={Send} title={t(troubled ? 'noTrouble' : 'noDeliveries')} />}
      <ul className="divide-y">
        {items.map((delivery) => (
          <li key={delivery.id} className="px-4 py-2">
            <DeliveryLine delivery={delivery} mayRetry>
              <Link href={`/runs/${delivery.runId}`} className="text-accent text-xs hover:underline">
                {t('openRun')}
              </Link>
            </DeliveryLine>
          </li>
        ))}
      </ul>
      <Pager {...paging} hrefOf={(page) => hrefOf(troubled, page)} />
    </Card>
  )
}

import { History } from 'lucide-react'
import Form from 'next/form'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { RegisterFrame } from '@/components/report/register/register-frame'
import { RunList } from '@/components/triage/run/run-list'
import { CARD, EmptyState } from '@/components/ui/card'
import { Pager } from '@/components/ui/pager'
import { SearchBox } from '@/components/ui/search-box'
import { hasRole } from '@/lib/platform/accounts/roles'
import { renewDigests } from '@/lib/triage/overview/digests'
import { listLoneTriages, PAGE_SIZE } from '@/lib/triage/runs/list-runs'

export const generateMetadata = titleFrom((t) => t('register.tabs.triages'))

export default async function LoneTriagesPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/notices/triages')
  const params = await searchParams
  const [q, page] = [textParam(params.q).trim(), pageParam(params.page)]
  if (q) await renewDigests()
  const [t, { items, total }] = await Promise.all([getTranslations('register'), listLoneTriages(page, q)])
  return (
    <RegisterFrame current="triages" mayAdd={hasRole(actor, 'analyst')}>
      <Form prefetch={false} action="/notices/triages">
        <SearchBox label={t('searchTriages')} searched={q} />
      </Form>
      <div className={CARD}>
        {total === 0 && <EmptyState icon={History} title={t(q ? 'noMatch' : 'noTriages')} />}
        <RunList runs={items} />
        <Pager
          page={page}
          size={PAGE_SIZE}
          total={total}
          hrefOf={(to) => `/notices/triages?${new URLSearchParams({ q, page: String(to) })}`}
        />
      </div>
    </RegisterFrame>
  )
}

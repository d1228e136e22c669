import { ScrollText } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { RegisterFilters, RegisterFrame } from '@/components/report/register/register-frame'
import { RegisterTable } from '@/components/report/register/register-table'
import { CARD, EmptyState } from '@/components/ui/card'
import { ButtonLink } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listRegister } from '@/lib/report/register/register'
import { PAGE_SIZE } from '@/lib/triage/runs/list-runs'
import { readFilter } from './filter'

export const generateMetadata = titleFrom((t) => t('shell.notices'))

export default async function RegisterPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/notices')
  const params = await searchParams
  const [filter, page] = [readFilter(params), pageParam(params.page)]
  const [t, { items, total }] = await Promise.all([getTranslations('register'), listRegister(filter, page)])
  const isFiltered = Object.keys(filter).length > 0
  return (
    <RegisterFrame current="notices" mayAdd={hasRole(actor, 'analyst')}>
      <RegisterFilters action="/notices" filter={filter} />
      <div className={CARD}>
        {total > 0 ? (
          <RegisterTable items={items} />
        ) : (
          <EmptyState
            icon={ScrollText}
            title={t(isFiltered ? 'noMatch' : 'none')}
            hint={isFiltered ? undefined : t('noneHint')}
          >
            {isFiltered && <ButtonLink href="/notices">{t('clear')}</ButtonLink>}
            <ButtonLink href={`/notices/triages?${new URLSearchParams({ q: filter.q ?? '' })}`}>
              {t('tabs.triages')}
            </ButtonLink>
          </EmptyState>
        )}
        <Pager
          page={page}
          size={PAGE_SIZE}
          total={total}
          hrefOf={(to) => `/notices?${new URLSearchParams({ ...filter, page: String(to) })}`}
        />
      </div>
    </RegisterFrame>
  )
}

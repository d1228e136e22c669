import { Quote } from 'lucide-react'
import Form from 'next/form'
import { getLocale, getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { RegisterFrame } from '@/components/report/register/register-frame'
import { WithdrawButton } from '@/components/triage/memory/withdraw-button'
import { Badge } from '@/components/ui/badge'
import { CARD, EmptyState } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { FilterSelect } from '@/components/ui/search-box'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listRemembered } from '@/lib/triage/memory/statements'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { PAGE_SIZE } from '@/lib/triage/runs/list-runs'
import { listUnits } from '@/lib/triage/units/units'

export const generateMetadata = titleFrom((t) => t('register.tabs.statements'))

export default async function StatementsPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const mayChange = hasRole(await requireActor('/notices/statements'), 'analyst')
  const params = await searchParams
  const [unitId, page] = [textParam(params.unitId), pageParam(params.page)]
  const filter = {
    ...(params.kind === 'versions' && { kind: 'versions' as const }),
    ...(unitId && { unitId }),
  }
  const [t, language, timeZone, units, { items, total }] = await Promise.all([
    getTranslations('memory'),
    getLocale(),
    getTimeZone(),
    listUnits(),
    listRemembered(filter, page),
  ])
  return (
    <RegisterFrame current="statements" mayAdd={mayChange}>
      <Form prefetch={false} action="/notices/statements" className="flex flex-wrap gap-2 *:w-60!">
        <FilterSelect name="kind" label={t('kind')} chosen={filter.kind}>
          <option value="">{t('wide')}</option>
          <option value="versions">{t('versions')}</option>
        </FilterSelect>
        <FilterSelect name="unitId" label={t('unit')} chosen={unitId}>
          <option value="">{t('anyUnit')}</option>
          {units.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </FilterSelect>
      </Form>
      <div className={CARD}>
        {total === 0 && <EmptyState icon={Quote} title={t('none')} hint={t('noneHint')} />}
        <ul className="divide-y">
          {items.map(({ id, unit, says, words, by, at, runId, flawId, end }) => (
            <li key={id} className="flex items-center gap-3 px-4 py-2">
              <div className="wrap-anywhere min-w-0 flex-1">
                <p>
                  <span className="mr-2 font-medium">{unit?.name ?? t('own')}</span> {says[language]}
                </p>
                <p className="text-muted text-xs">
                  {[words && `“${words}”`, by, dayOf(at, timeZone)].filter(Boolean).join(' · ')} ·{' '}
                  <Link href={`/runs/${runId}`} className="underline">
                    {flawId}
                  </Link>
                </p>
                {end && (
                  <p className="text-xs">
                    {dayOf(end.at, timeZone)} · {end.reason[language]}
                  </p>
                )}
              </div>
              {end ? <Badge>{t(end.how)}</Badge> : mayChange && <WithdrawButton id={id} />}
            </li>
          ))}
        </ul>
        <Pager
          page={page}
          size={PAGE_SIZE}
          total={total}
          hrefOf={(to) => `/notices/statements?${new URLSearchParams({ ...filter, page: String(to) })}`}
        />
      </div>
    </RegisterFrame>
  )
}

import { Building2 } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { RegisterFilters, RegisterFrame } from '@/components/report/register/register-frame'
import { PunctualityTable } from '@/components/report/register/register-table'
import { Callout } from '@/components/ui/callout'
import { CARD, EmptyState } from '@/components/ui/card'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listPunctuality } from '@/lib/report/register/register'
import { readFilter } from '../filter'

export const generateMetadata = titleFrom((t) => t('register.tabs.units'))

export default async function PunctualityPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/notices/units')
  const filter = readFilter(await searchParams)
  const [t, { units, uncounted }] = await Promise.all([getTranslations('register'), listPunctuality(filter)])
  return (
    <RegisterFrame current="units" mayAdd={hasRole(actor, 'analyst')}>
      <RegisterFilters action="/notices/units" filter={filter} />
      {uncounted > 0 && <Callout tone="unknown">{t('someUncounted', { count: uncounted })}</Callout>}
      <div className={CARD}>
        {units.length > 0 ? (
          <PunctualityTable units={units} />
        ) : (
          <EmptyState icon={Building2} title={t('noUnits')} />
        )}
      </div>
    </RegisterFrame>
  )
}

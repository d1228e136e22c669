import { ChartColumn } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { CallTable, TotalsTable } from '@/components/admin/models/usage-tables'
import { Callout } from '@/components/ui/callout'
import { Card, EmptyState } from '@/components/ui/card'
import { Pager } from '@/components/ui/pager'
import { Tabs } from '@/components/ui/tabs'
import { readUsage, USAGE_PAGE_SIZE } from '@/lib/platform/models/ledger'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('usage')

const PERIODS = [1, 7, 30, 365]

export default settingsPage('usage', async (actor, query) => {
  const t = await getTranslations('usage')
  if (actor.role !== 'admin') return <Callout>{t('adminsOnly')}</Callout>
  const days = PERIODS.find((each) => String(each) === textParam(query.days)) ?? 30
  const page = pageParam(query.page)
  const report = await readUsage(actor, { days, page })
  const tabs = PERIODS.map((each) => ({
    href: `/settings/usage?days=${each}`,
    label: t('days', { days: each }),
    current: each === days,
  }))
  return (
    <>
      <Tabs label={t('period')} tabs={tabs} />
      {report.total.calls === 0 ? (
        <EmptyState icon={ChartColumn} title={t('none')} hint={t('noneHint')} />
      ) : (
        <>
          <Card title={t('totals')} flush>
            <TotalsTable report={report} />
          </Card>
          <Card title={t('calls')} flush>
            <CallTable calls={report.calls} />
            <Pager
              page={page}
              size={USAGE_PAGE_SIZE}
              total={report.total.calls}
              hrefOf={(to) => `/settings/usage?days=${days}&page=${to}`}
            />
          </Card>
          <p className="text-muted text-xs">{t('notes')}</p>
        </>
      )}
    </>
  )
})

import { getTranslations } from 'next-intl/server'
import { type ReactNode, Suspense } from 'react'
import { HealthReport } from '@/components/admin/settings/health-report'
import { Callout } from '@/components/ui/callout'
import { checkHealth } from '@/lib/ops/health/doctor'
import { forgetResultsAction } from '../actions'
import { adminPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('health')

export default adminPage('health', async () => {
  const t = await getTranslations()
  return (
    <>
      <p className="text-muted">{t('health.intro')}</p>
      <Suspense fallback={<Callout>{t('health.running')}</Callout>}>
        <Results />
      </Suspense>
    </>
  )
})

async function Results(): Promise<ReactNode> {
  return <HealthReport health={await checkHealth()} forget={forgetResultsAction} />
}

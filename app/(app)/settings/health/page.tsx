import { getTranslations } from 'next-intl/server'
import { type ReactNode, Suspense } from 'react'
import { requireActor } from '@/app/_shared/session'
import { HealthReport } from '@/components/admin/settings/health-report'
import { Callout } from '@/components/ui/callout'
import { checkHealth } from '@/lib/ops/health/doctor'
import { forgetResultsAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('health')

export default async function HealthPage(): Promise<ReactNode> {
  const [actor, t] = await Promise.all([requireActor('/settings/health'), getTranslations()])
  if (actor.role !== 'admin') return <Callout>{t('settings.forAdmins')}</Callout>
  return (
    <div className="space-y-4">
      <p className="text-muted">{t('health.intro')}</p>
      <Suspense fallback={<Callout>{t('health.running')}</Callout>}>
        <Results />
      </Suspense>
    </div>
  )
}

async function Results(): Promise<ReactNode> {
  return <HealthReport health={await checkHealth()} forget={forgetResultsAction} />
}

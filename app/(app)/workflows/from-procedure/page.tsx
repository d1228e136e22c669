import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { titleFrom } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { ProcedureForm } from '@/components/assistant/planner/procedure-form'
import { Callout } from '@/components/ui/callout'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { hasRole } from '@/lib/platform/accounts/roles'
import { modelFor } from '@/lib/platform/models/models'
import { draftFromPlanAction, planAction } from './actions'

export const generateMetadata = titleFrom((t) => t('planner.title'))

export default async function FromProcedurePage(): Promise<ReactNode> {
  const actor = await requireActor('/workflows/from-procedure')
  const [t, model] = await Promise.all([getTranslations('planner'), modelFor('plan')])
  return (
    <PageFrame>
      <h1 className={PAGE_TITLE}>{t('title')}</h1>
      {hasRole(actor, 'editor') ? (
        <ProcedureForm model={model?.model ?? null} plan={planAction} createDraft={draftFromPlanAction} />
      ) : (
        <Callout>{t('editorsOnly')}</Callout>
      )}
    </PageFrame>
  )
}

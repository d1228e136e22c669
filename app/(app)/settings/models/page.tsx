import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { CatalogCard } from '@/components/admin/models/catalog-card'
import { ModelChoicesCard } from '@/components/admin/models/model-choices'
import { ModelList } from '@/components/admin/models/model-list'
import { Callout } from '@/components/ui/callout'
import { catalogStatus } from '@/lib/platform/models/catalog/refresh'
import { listModels } from '@/lib/platform/models/manage'
import { choicesSetting } from '@/lib/platform/models/models'
import { titleOf } from '../title'
import * as actions from './actions'

export const generateMetadata = titleOf('models')

export default async function ModelsPage(): Promise<ReactNode> {
  const [actor, t] = await Promise.all([requireActor('/settings/models'), getTranslations()])
  if (actor.role !== 'admin') return <Callout>{t('settings.forAdmins')}</Callout>
  const [models, { summary }, status] = await Promise.all([
    listModels(actor),
    choicesSetting.get(),
    catalogStatus(actor),
  ])
  return (
    <>
      <p className="text-muted">{t('models.intro')}</p>
      <ModelList
        models={models}
        actions={{
          save: actions.saveModelAction,
          remove: actions.deleteModelAction,
          test: actions.testModelAction,
          askWindow: actions.askWindowAction,
          findEntry: actions.findEntryAction,
        }}
      />
      {(models.length > 0 || summary) && (
        <ModelChoicesCard models={models} summary={summary} save={actions.chooseModelsAction} />
      )}
      <CatalogCard status={status} refresh={actions.refreshCatalogAction} />
    </>
  )
}

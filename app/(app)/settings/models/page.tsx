import { getTranslations } from 'next-intl/server'
import { CatalogCard } from '@/components/admin/models/catalog-card'
import { ModelChoicesCard } from '@/components/admin/models/model-choices'
import { ModelList } from '@/components/admin/models/model-list'
import { catalogStatus } from '@/lib/platform/models/catalog/refresh'
import { listModels } from '@/lib/platform/models/manage'
import { choicesSetting } from '@/lib/platform/models/models'
import { adminPage, settingsTitle } from '../settings-page'
import * as actions from './actions'

export const generateMetadata = settingsTitle('models')

export default adminPage('models', async (actor) => {
  const t = await getTranslations()
  const [models, { summary, notices = true }, status] = await Promise.all([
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
        <ModelChoicesCard
          models={models}
          summary={summary}
          notices={notices}
          save={actions.chooseModelsAction}
        />
      )}
      <CatalogCard status={status} refresh={actions.refreshCatalogAction} />
    </>
  )
})

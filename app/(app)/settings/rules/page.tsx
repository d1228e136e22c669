import { getTranslations } from 'next-intl/server'
import { MissingLinks } from '@/components/assistant/rules/missing-links'
import { RulesEditor } from '@/components/assistant/rules/rules-editor'
import { RulesHistory } from '@/components/assistant/rules/rules-history'
import { currentRules, rulesHistory } from '@/lib/assistant/rules/rules'
import { unresolvedLinks } from '@/lib/assistant/rules/unresolved-links'
import { settingsPage, settingsTitle } from '../settings-page'
import { restoreRulesAction, saveRulesAction } from './actions'

export const generateMetadata = settingsTitle('rules')

export default settingsPage('rules', async (actor) => {
  const admin = actor.role === 'admin'
  const [t, current, history, links] = await Promise.all([
    getTranslations('rules'),
    currentRules(),
    rulesHistory(),
    unresolvedLinks(),
  ])
  const rules = current ?? { version: 0, text: '' }
  return (
    <>
      <p className="text-muted">{t('intro')}</p>
      <MissingLinks links={links.filter(({ skill }) => skill === null)} />
      <RulesEditor rules={rules} save={admin ? saveRulesAction : null} />
      {current && (
        <RulesHistory rules={rules} history={history} restore={admin ? restoreRulesAction : null} />
      )}
    </>
  )
})

import { getTranslations } from 'next-intl/server'
import { SecretList } from '@/components/admin/settings/secret-list'
import { Callout } from '@/components/ui/callout'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listSecrets } from '@/lib/platform/secrets/secrets'
import { settingsPage, settingsTitle } from '../settings-page'
import { deleteSecretAction, setSecretAction } from './actions'

export const generateMetadata = settingsTitle('secrets')

export default settingsPage('secrets', async (actor) => {
  if (!hasRole(actor, 'editor')) return <Callout>{(await getTranslations('secrets'))('editorsOnly')}</Callout>
  return (
    <SecretList
      secrets={await listSecrets(actor)}
      actions={actor.role === 'admin' ? { save: setSecretAction, remove: deleteSecretAction } : null}
    />
  )
})

import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { SecretList } from '@/components/admin/settings/secret-list'
import { Callout } from '@/components/ui/callout'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listSecrets } from '@/lib/platform/secrets/secrets'
import { titleOf } from '../title'
import { deleteSecretAction, setSecretAction } from './actions'

export const generateMetadata = titleOf('secrets')

export default async function SecretsPage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/secrets')
  if (!hasRole(actor, 'editor')) return <Callout>{(await getTranslations('secrets'))('editorsOnly')}</Callout>
  return (
    <SecretList
      secrets={await listSecrets(actor)}
      actions={actor.role === 'admin' ? { save: setSecretAction, remove: deleteSecretAction } : null}
    />
  )
}

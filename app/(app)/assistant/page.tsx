import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { titleFrom } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { AssistantPage } from '@/components/assistant/assistant-page'
import { Callout } from '@/components/ui/callout'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { hasRole } from '@/lib/platform/accounts/roles'
import { modelFor } from '@/lib/platform/models/models'
import { WithNodeTypes } from '../with-node-types'

export const generateMetadata = titleFrom((t) => t('assistant.title'))

export default async function Page(): Promise<ReactNode> {
  const actor = await requireActor('/assistant')
  if (hasRole(actor, 'analyst')) {
    const setup = { hasModel: (await modelFor('assistant')) !== null, isAdmin: hasRole(actor, 'admin') }
    return (
      <WithNodeTypes>
        <AssistantPage setup={setup} />
      </WithNodeTypes>
    )
  }
  const t = await getTranslations('assistant')
  return (
    <PageFrame>
      <h1 className={PAGE_TITLE}>{t('title')}</h1>
      <Callout>{t('viewers')}</Callout>
    </PageFrame>
  )
}

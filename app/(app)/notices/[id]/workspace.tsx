import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { RefreshWhile } from '@/components/triage/notice/flaw-controls'
import { FlawList } from '@/components/triage/notice/flaw-list'
import { Card } from '@/components/ui/card'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { startFlawAction } from './actions'

export async function Workspace({
  notice,
  actor,
}: {
  notice: StoredNotice
  actor: Actor
}): Promise<ReactNode> {
  const t = await getTranslations('notices')
  const { id, items } = notice
  return (
    <Card title={t('flaws')} flush>
      <RefreshWhile busy={items.some(({ status }) => status === 'queued' || status === 'running')} />
      <FlawList items={items} start={hasRole(actor, 'analyst') ? startFlawAction.bind(null, id) : null} />
    </Card>
  )
}

import type { ReactNode } from 'react'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { listDetails, listTables } from '@/lib/report/tables/tables'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { TableControls } from './table-controls'

export async function NoticeTables({
  actor,
  notice,
}: {
  actor: Actor
  notice: StoredNotice
}): Promise<ReactNode> {
  return (
    <TableControls
      noticeId={notice.id}
      tables={await listTables(notice.id)}
      details={listDetails(notice)}
      mayChange={hasRole(actor, 'analyst')}
    />
  )
}

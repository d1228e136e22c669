import { Pencil } from 'lucide-react'
import { getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/link'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import { Deadline } from '@/components/workflow/run/badges'
import { instantOf } from '@/lib/base/time'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import type { StoredNotice } from '@/lib/triage/notices/notices'

export async function nameNotice({ confirmed, proposal, fileName }: StoredNotice): Promise<string> {
  const { title } = confirmed?.notice ?? proposal.notice
  return title ?? fileName ?? (await getTranslations('notices'))('untitled')
}

export async function NoticeHeader({
  notice,
  actor,
}: {
  notice: StoredNotice
  actor: Actor
}): Promise<ReactNode> {
  const [t, zone] = await Promise.all([getTranslations(), getTimeZone()])
  const { id, confirmed, proposal, items } = notice
  const { issuer, number, deadline } = confirmed?.notice ?? proposal.notice
  return (
    <div className="space-y-1">
      <div className="flex items-start justify-between gap-3">
        <h1 className={`${PAGE_TITLE} min-w-0 break-words`}>{await nameNotice(notice)}</h1>
        {confirmed && hasRole(actor, 'analyst') && (
          <ButtonLink href={`/notices/${id}/correct`} size="small">
            <Pencil />
            {t('correcting.title')}
          </ButtonLink>
        )}
      </div>
      <p className="flex flex-wrap items-center gap-x-4 text-muted">
        {issuer && <span>{issuer}</span>}
        {number && <span>{number}</span>}
        {deadline && (
          <Deadline
            deadline={instantOf(deadline, zone)}
            open={items.some(({ status }) => status !== 'succeeded')}
          />
        )}
        <a href={`/api/v1/notices/${id}/file`} className="text-accent hover:underline">
          {t('notices.file')}
        </a>
      </p>
    </div>
  )
}

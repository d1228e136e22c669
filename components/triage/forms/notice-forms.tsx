import { getLocale, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { CopyButton } from '@/components/ui/copy-button'
import { DownloadLink } from '@/components/ui/link'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { listLateUnits } from '@/lib/triage/forms/late-units'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { ReturnedForms } from './returned-forms'

/** For a wrapping row. There is nothing to show until the notice has been sent. */
export async function NoticeForms({
  notice,
  actor,
}: {
  notice: StoredNotice
  actor: Actor
}): Promise<ReactNode> {
  if (!notice.items.some(({ triage }) => triage?.units?.length)) return null
  const [t, language] = await Promise.all([getTranslations('replyForms'), getLocale()])
  const { units, text } = await listLateUnits(notice, language)
  const late = units.filter(({ isLate }) => isLate).length
  return (
    <>
      <DownloadLink
        href={`/api/v1/notices/${notice.id}/forms?lang=${notice.confirmed?.lang ?? 'zh'}`}
        size="small"
      >
        {t('download')}
      </DownloadLink>
      {hasRole(actor, 'analyst') && <ReturnedForms noticeId={notice.id} />}
      {units.length > 0 && (
        <CopyButton
          size="small"
          text={text}
          done={t('copied')}
          label={t(late > 0 ? 'copyLate' : 'copyAwaited', { count: late || units.length })}
        />
      )}
    </>
  )
}

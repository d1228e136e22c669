import { getLocale, getTranslations } from 'next-intl/server'
import { textParam } from '@/app/_shared/search-params'
import { AuditFilters, AuditTable } from '@/components/admin/audit/audit-log'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { ButtonLink, DownloadLink } from '@/components/ui/link'
import { isAppError } from '@/lib/base/errors'
import { filterSchema, listActions, listEvents } from '@/lib/ops/audit/events'
import { listUsers } from '@/lib/platform/accounts/users'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('audit')

export default settingsPage('audit', async (actor, params) => {
  const [t, lang] = await Promise.all([getTranslations(), getLocale()])
  if (actor.role !== 'admin') return <Callout>{t('audit.adminOnly')}</Callout>
  const given = Object.keys(filterSchema.shape).map((name) => [name, textParam(params[name])] as const)
  const filter = Object.fromEntries(given.filter(([, value]) => value))
  const query = (more = {}): string => String(new URLSearchParams({ ...filter, ...more }))
  const before = textParam(params.before)
  const [users, actions, page] = await Promise.all([
    listUsers(actor),
    listActions(actor),
    listEvents(actor, { ...filter, before }).catch((error: unknown) => {
      if (isAppError(error)) return error
      throw error
    }),
  ])
  const download = (
    <DownloadLink href={`/api/v1/audit/export?${query({ lang })}`} size="small" download>
      {t('audit.export')}
    </DownloadLink>
  )
  return (
    <>
      <AuditFilters key={query()} filter={filter} users={users} actions={actions} />
      {isAppError(page) ? (
        <Callout tone="danger">{page.phrase[lang]}</Callout>
      ) : (
        <Card title={t('settings.lists.audit')} actions={download} flush>
          <AuditTable events={page.events} />
          {(before || page.next) && (
            <nav aria-label={t('common.pages')} className="flex justify-end gap-2 border-t px-4 py-2">
              {before && (
                <ButtonLink href={`?${query()}`} size="small">
                  {t('audit.newest')}
                </ButtonLink>
              )}
              {page.next && (
                <ButtonLink href={`?${query({ before: page.next })}`} size="small">
                  {t('audit.older')}
                </ButtonLink>
              )}
            </nav>
          )}
        </Card>
      )}
    </>
  )
})

import { getFormatter, getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { RemindButton } from '@/components/triage/inbox/remind-button'
import { Callout } from '@/components/ui/callout'
import { ButtonLink } from '@/components/ui/link'
import { wallMinute } from '@/lib/base/time'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { getSending } from '@/lib/triage/inbox/sending'
import { MoveDueButton, UnitLinksButton } from './notice-unit-controls'
import { SendDialog } from './send-dialog'

/** Sending a notice, and what follows from it. For a wrapping row. */
export async function NoticeUnits({
  noticeId,
  actor,
}: {
  noticeId: string
  actor: Actor
}): Promise<ReactNode> {
  if (!hasRole(actor, 'analyst')) return null
  const [t, format, zone, sending] = await Promise.all([
    getTranslations(),
    getFormatter(),
    getTimeZone(),
    getSending(noticeId),
  ])
  const { title, due, sent, unsent, undelivered, dueTooLate, mails, notifies } = sending
  const path = `/notices/${noticeId}`
  const isSent = sent.length > 0
  const withMail = mails ? unsent.filter(({ email }) => email).length : 0
  const heading = t('sending.heading', {
    title: title ?? '',
    time: due ? wallMinute(new Date(due), zone) : '—',
  })
  return (
    <>
      {unsent.length > 0 && (
        <SendDialog
          path={path}
          units={unsent.map(({ id, name }) => ({ id, name }))}
          due={due}
          hint={t(
            withMail === 0 ? 'sending.byHand' : withMail < unsent.length ? 'sending.mixed' : 'sending.byMail',
          )}
          {...(isSent && { label: t('sending.sendMore'), variant: 'default' })}
        />
      )}
      {unsent.length === 0 && !isSent && (
        <ButtonLink href="/settings/units" size="small">
          {t('sending.addUnits')}
        </ButtonLink>
      )}
      {isSent && <UnitLinksButton noticeId={noticeId} heading={heading.trim()} />}
      {sent.some(({ open }) => open) && (
        <>
          {notifies && <RemindButton label={t('inbox.remindUnits')} path={`${path}/remind`} />}
          <MoveDueButton noticeId={noticeId} due={due} />
        </>
      )}
      {dueTooLate > 0 && (
        <Callout tone="warning" className="order-last w-full">
          {t('sending.dueTooLate', { count: dueTooLate })}
        </Callout>
      )}
      {undelivered.length > 0 && (
        <Callout tone="warning" className="order-last w-full">
          {t('sending.undelivered', { names: format.list(undelivered) })}
        </Callout>
      )}
    </>
  )
}

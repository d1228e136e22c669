import { Link2, MessageSquare, UserRound } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { DeliveryLine } from '@/components/admin/notifications/delivery-line'
import { Badge } from '@/components/ui/badge'
import { DialogButton } from '@/components/ui/dialog'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'
import type { Thread } from '@/lib/triage/inbox/threads'
import { AssignForm } from './assign-form'
import { CommentForm, CommentList } from './comments'
import { Links } from './links'
import { RemindButton } from './remind-button'

const QUIET = { size: 'small', variant: 'ghost' } as const

/** Whose a question is and when it is due, with what can be done about it short of answering. */
export function ThreadBar({ thread, choices }: { thread: Thread; choices: AssigneeChoice[] }): ReactNode {
  const t = useTranslations('inbox')
  const say = usePhrase()
  const clock = useClock()
  const { id, open, assigneeName, dueAt, overdue, may, comments, links } = thread
  const deliveries = open ? thread.deliveries : []
  const untroubled = deliveries.filter(({ error }) => !error)
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-y-1.5 max-sm:[&>button>svg]:hidden sm:gap-x-1">
        {open && (
          <p className="mr-auto flex flex-wrap items-center gap-x-1.5 text-muted text-xs max-sm:w-full">
            <span>
              {assigneeName ? t('for', { name: say(assigneeName) }) : t('unassigned')}
              {dueAt && ` · ${t('dueAt', { time: clock.moment(dueAt) })}`}
            </span>
            {overdue && <Badge tone="danger">{t('overdue')}</Badge>}
          </p>
        )}
        {may.assign && (
          <DialogButton {...QUIET} icon={<UserRound />} label={t('assign')}>
            <AssignForm thread={thread} choices={choices} />
          </DialogButton>
        )}
        {may.comment && (
          <DialogButton {...QUIET} icon={<MessageSquare />} label={t('comment')}>
            <CommentForm thread={thread} />
          </DialogButton>
        )}
        {(may.link || (may.comment && links.length > 0)) && (
          <DialogButton
            {...QUIET}
            icon={<Link2 />}
            label={links.length > 0 ? `${t('link')} (${links.length})` : t('link')}
            title={t('links.title')}
          >
            <Links thread={thread} />
          </DialogButton>
        )}
        {may.remind && <RemindButton variant="ghost" label={t('remind')} path={`/questions/${id}/remind`} />}
      </div>
      <CommentList comments={comments} />
      {deliveries
        .filter(({ error }) => error)
        .map((delivery) => (
          <div key={delivery.id} className="rounded-md border border-danger/25 bg-danger/5 px-3 py-2">
            <DeliveryLine delivery={delivery} mayRetry={may.comment} />
          </div>
        ))}
      {untroubled.length > 0 && (
        <details>
          <summary className="w-fit text-accent text-xs">
            {t('messages', { count: untroubled.length })}
          </summary>
          <div className="mt-1.5 space-y-1.5">
            {untroubled.map((delivery) => (
              <DeliveryLine key={delivery.id} delivery={delivery} mayRetry={false} />
            ))}
          </div>
        </details>
      )}
    </div>
  )
}

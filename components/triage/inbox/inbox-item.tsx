import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { flawLabel } from '@/components/triage/case/flaw-label'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import { splitPrompt } from '@/components/workflow/question/prompt'
import { usePhrase } from '@/i18n/use-phrase'
import type { InboxEntry, InboxQuestion } from '@/lib/triage/inbox/list'
import { ThreadOf } from './threads'

export function EntryPrompt({ entry: { notice, prompt } }: { entry: InboxEntry }): ReactNode {
  const t = useTranslations('inbox')
  const say = usePhrase()
  return notice ? t('flawsToAnswer', { count: notice.flaws }) : splitPrompt(say(prompt))[0]
}

/** `name` is the flaw's. A unit's notice has no thread of its own: those are with each of its questions. */
export function InboxItem({ entry, name }: { entry: InboxQuestion; name?: string }): ReactNode {
  const t = useTranslations('inbox')
  const say = usePhrase()
  const clock = useClock()
  const { id, title, unit, path, notice, assigneeName, dueAt, overdue } = entry
  return (
    <li className="space-y-1 px-4 py-2.5">
      <Link href={path} className="wrap-anywhere group block">
        <span className="block font-medium text-accent group-hover:underline">
          {flawLabel(notice ? undefined : name, say(title), unit?.name)}
        </span>
        <span className="line-clamp-3">
          <EntryPrompt entry={entry} />
        </span>
      </Link>
      {notice ? (
        <p className="flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
          {[
            assigneeName && t('for', { name: say(assigneeName) }),
            dueAt && t('dueAt', { time: clock.moment(dueAt) }),
          ]
            .filter(Boolean)
            .join(' · ')}
          {overdue && <Badge tone="danger">{t('overdue')}</Badge>}
        </p>
      ) : (
        <ThreadOf questionId={id} />
      )}
    </li>
  )
}

import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { flawLabel } from '@/components/triage/case/flaw-label'
import { Badge, type Tone } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import type { Phrase } from '@/lib/base/language'
import type { EditionState } from '@/lib/platform/db/generated/client'
import type { UnreportedNotice } from '@/lib/report/editions/last-questions'
import type { EditionSummary } from '@/lib/report/editions/list'

// Issued is not green: it says nothing about whether anyone is affected.
const TONES: Record<EditionState, Tone> = {
  draft: 'warning',
  review: 'accent',
  approved: 'accent',
  issued: 'neutral',
}

export function EditionStateBadge({ state }: { state: EditionState }): ReactNode {
  return <Badge tone={TONES[state]}>{useTranslations('editions.states')(state)}</Badge>
}

/** `names` are those of the flaws, by run. */
export function EditionList({
  editions,
  names,
  unreported = [],
}: {
  editions: EditionSummary[]
  names?: ReadonlyMap<string, Phrase>
  unreported?: UnreportedNotice[]
}): ReactNode {
  const t = useTranslations('editions')
  const language = useLocale()
  const clock = useClock()
  return (
    <ul className="divide-y">
      {editions.map(({ id, runId, kind, state, vulnerabilityId, number, authorName, updatedAt, ...rest }) => (
        <li key={id}>
          <Link href={`/reports/${id}`} className="flex items-center gap-3 px-4 py-2.5 hover:bg-subtle/60">
            <div className="min-w-0 flex-1">
              <p className="font-medium">
                {t(`kinds.${kind}`)}{' '}
                <span className="font-normal text-muted">
                  {rest.noticeTitle ?? flawLabel(names?.get(runId)?.[language], vulnerabilityId)}
                </span>
              </p>
              <p className="text-muted text-xs">
                {[number, authorName, clock.moment(updatedAt), rest.hasSealedCopy && t('sealed.kept')]
                  .filter(Boolean)
                  .join(' · ')}
              </p>
              {rest.returned && <p className="line-clamp-2 text-xs">{t('returned', { ...rest.returned })}</p>}
            </div>
            <EditionStateBadge state={state} />
          </Link>
        </li>
      ))}
      {unreported.map(({ noticeId, title }) => (
        <li key={noticeId}>
          <Link
            href={`/notices/${noticeId}#report`}
            className="flex items-center gap-3 px-4 py-2.5 hover:bg-subtle/60"
          >
            <p className="min-w-0 flex-1 font-medium">{title ?? t('ofNotice')}</p>
            <Badge tone="warning">{t('unwritten')}</Badge>
          </Link>
        </li>
      ))}
    </ul>
  )
}

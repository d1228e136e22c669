import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { Change } from '@/lib/engine/library/history'

export function RevisionList({
  changes,
  current,
  published,
  hrefOf,
}: {
  changes: Pick<Change, 'revision' | 'author' | 'at' | 'summary'>[]
  current: number
  published: number | null
  hrefOf: (revision: number) => string
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const clock = useClock()
  return (
    <ol
      aria-label={t('history.revisions')}
      className="min-h-0 flex-1 divide-y overflow-y-auto max-lg:max-h-64"
    >
      {changes.map(({ revision, author, at, summary }) => (
        <li key={revision}>
          <Link
            href={hrefOf(revision)}
            scroll={false}
            aria-current={revision === current || undefined}
            className="block px-3 py-2 -outline-offset-2 hover:bg-subtle/60 aria-[current]:bg-accent/8"
          >
            <span className="block text-[13px]">{say(summary)}</span>
            <span className="mt-0.5 flex flex-wrap items-center gap-x-1.5 text-muted text-xs">
              #{revision} · {author} · {clock.moment(at)}
              {revision === published && <Badge tone="accent">{t('workflows.published')}</Badge>}
            </span>
          </Link>
        </li>
      ))}
    </ol>
  )
}

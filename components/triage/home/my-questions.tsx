import { CircleCheck } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { flawLabel } from '@/components/triage/case/flaw-label'
import { EntryPrompt } from '@/components/triage/inbox/inbox-item'
import { Card, EmptyState } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import type { Phrase } from '@/lib/base/language'
import type { InboxEntry } from '@/lib/triage/inbox/list'
import type { Page } from '@/lib/triage/runs/list-runs'

/** `names` are those of the flaws, by run. */
export function MyQuestions({
  items,
  total,
  names,
}: Page<InboxEntry> & { names?: ReadonlyMap<string, Phrase> }): ReactNode {
  const t = useTranslations('home')
  const language = useLocale()
  return (
    <Card title={t('mine')} flush>
      {total === 0 && <EmptyState icon={CircleCheck} title={t('noQuestions')} />}
      <ul className="divide-y">
        {items.map((entry) => (
          <li key={entry.id}>
            <Link href={entry.path} className="block px-4 py-2.5 hover:bg-subtle/60">
              <span className="line-clamp-2">
                <EntryPrompt entry={entry} />
              </span>
              <span className="text-muted text-xs">
                {flawLabel(
                  entry.notice ? undefined : names?.get(entry.runId)?.[language],
                  entry.title[language],
                  entry.unit?.name,
                )}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {total > items.length && (
        <Link href="/inbox" className="block border-t px-4 py-2 text-accent hover:underline">
          {t('moreQuestions', { count: total - items.length })}
        </Link>
      )}
    </Card>
  )
}

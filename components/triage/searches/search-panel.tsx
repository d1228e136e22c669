'use client'

import { CircleHelp, CircleSlash, Crosshair, type LucideIcon, ShieldAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'
import { usePhrase } from '@/i18n/use-phrase'
import { join, SEMICOLON, stop } from '@/lib/base/text'
import type { SearchView, ShownSearch } from '@/lib/triage/cases/search-view'
import type { Host } from '@/lib/triage/rules/case'
import { isSearchTopic } from '@/lib/triage/rules/searches/objections'
import type { Form } from '@/lib/workflow/form'
import { HitTimeline } from './hit-timeline'
import { type SearchAccess, SearchDetails } from './search-details'
import { SEARCH_SOURCES } from './search-sources'

const LOOKS: Record<ShownSearch['state'], [LucideIcon, string]> = {
  succeeded: [ShieldAlert, 'text-danger'],
  hits: [Crosshair, 'text-warning'],
  clean: [CircleSlash, 'text-muted'],
  unknown: [CircleHelp, 'text-unknown'],
}

/** What has been searched for one question, and the ways to search more. */
export function SearchPanel({
  view,
  topic,
  hosts,
  access,
}: {
  view: SearchView
  topic: Form['topic']
  hosts: Host[]
  access: SearchAccess
}): ReactNode {
  const t = useTranslations('searches')
  const ids = (topic && topic !== 'report' && view.on[topic]) || []
  const searches = view.searches.filter(({ id }) => ids.includes(id))
  const linkUrl = typeof access === 'object' ? access.linkUrl : null
  return (
    <div className="space-y-2 empty:hidden">
      {topic === 'asset' && searches.length > 0 && <p className="text-muted">{t('onAssets')}</p>}
      {searches.length > 0 && (
        <ul aria-label={t('title')} className="divide-y rounded-md border">
          {searches.map((search) => (
            <SearchItem key={search.id} search={search} access={access} />
          ))}
        </ul>
      )}
      {isSearchTopic(topic) &&
        access !== 'viewer' &&
        Object.entries(SEARCH_SOURCES).map(([name, Source]) => (
          <Source key={name} view={view} topic={topic} hosts={hosts} linkUrl={linkUrl} />
        ))}
    </div>
  )
}

function SearchItem({ search, access }: { search: ShownSearch; access: SearchAccess }): ReactNode {
  const t = useTranslations('searches')
  const say = usePhrase()
  const { searcher, state, reach, found, gaps, timeline } = search
  const [Icon, colour] = LOOKS[state]
  const { name } = searcher
  return (
    <li className="flex gap-2 px-3 py-2">
      <Icon role="img" aria-label={t(`states.${state}`)} className={cn('mt-0.5 size-4 shrink-0', colour)} />
      <div className="min-w-0 flex-1 space-y-1.5">
        <p className="wrap-anywhere">
          {reach ? t('scope', { name, reach: say(reach) }) : t('name', { name })}
          <span className="font-medium">{say(found)}</span>
        </p>
        {gaps.length > 0 && (
          <p className="wrap-anywhere text-unknown text-xs">{say(stop(join(gaps, SEMICOLON)))}</p>
        )}
        {timeline && <HitTimeline bars={timeline} />}
        {search.isCentral ? (
          <p className="text-muted text-xs">{t('central')}</p>
        ) : (
          <SearchDetails search={search} access={access} />
        )}
      </div>
    </li>
  )
}

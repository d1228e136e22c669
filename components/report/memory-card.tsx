import { getLocale, getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { OfferList } from '@/components/triage/memory/offer-list'
import { Card } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { listEditions } from '@/lib/report/editions/list'
import { type EarlierTriage, recall, type Subject } from '@/lib/triage/memory/recall'
import { dayOf } from '@/lib/triage/rules/wording/dates'

/** `of` is the address of the notice or the run that has these triages. */
export async function MemoryCard({
  actor,
  subjects,
  of,
}: {
  actor: Actor
  subjects: Subject[]
  of: string
}): Promise<ReactNode> {
  const [{ earlier, offers }, t] = await Promise.all([recall(subjects), getTranslations('memory')])
  if (earlier.length + offers.length === 0) return null
  return (
    <Card title={t('title')} flush>
      <div className="divide-y">
        {earlier.map((each) => (
          <EarlierLine key={each.forRunId + each.runId} {...each} />
        ))}
        <OfferList offers={offers} path={hasRole(actor, 'analyst') ? `${of}/memory` : null} />
      </div>
    </Card>
  )
}

async function EarlierLine({
  flaw,
  runId,
  startedAt,
  noticeTitle,
  verdict,
  widened,
}: EarlierTriage): Promise<ReactNode> {
  const [t, language, timeZone, { items }] = await Promise.all([
    getTranslations('memory'),
    getLocale(),
    getTimeZone(),
    listEditions({ runId, state: 'issued' }),
  ])
  const [edition] = items
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2">
      <span className="min-w-0 flex-1 basis-64 font-medium">{flaw[language]}</span>
      <Link href={`/runs/${runId}`} title={noticeTitle ?? undefined} className="text-accent hover:underline">
        {t('triaged', { day: dayOf(startedAt, timeZone) })}
      </Link>
      <Link
        href={edition ? `/reports/${edition.id}` : `/runs/${runId}?tab=report`}
        className="text-accent hover:underline"
      >
        {edition?.number ?? t('report')}
      </Link>
      <VerdictBadges verdict={verdict} />
      {widened && <p className="basis-full text-muted text-xs">{t('widened')}</p>}
    </div>
  )
}

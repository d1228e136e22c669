import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { EditionList, EditionStateBadge } from '@/components/report/edition/edition-list'
import { PrepareButton } from '@/components/report/edition/run-editions'
import { Card } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { listEditions } from '@/lib/report/editions/list'
import { listRunIds, toSubject } from '@/lib/report/editions/owner'
import { viewEdition, viewFirstEdition } from '@/lib/report/editions/view'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { prepareNoticeEditionAction } from './actions'
import { EditionPanel } from './edition-panel'

/** A notice's report, from its wording to its sealed copy: the edition under way, or the last issued, or the first to come. */
export async function NoticeReport({
  notice,
  actor,
}: {
  notice: StoredNotice
  actor: Actor
}): Promise<ReactNode> {
  const [t, { items: editions }] = await Promise.all([
    getTranslations('editions'),
    listEditions({ noticeId: notice.id }),
  ])
  const shown =
    editions.find(({ state, oneFlaw }) => state !== 'issued' && !oneFlaw) ??
    editions.find(({ state }) => state === 'issued')
  const runId = listRunIds(notice)[0] ?? editions[0]?.runId
  if (!runId) return null
  const subject = await toSubject(notice, runId)
  const view = await (shown ? viewEdition(shown.id, subject) : viewFirstEdition(subject))
  const others = editions.filter((each) => each !== shown)
  return (
    <section id="report" aria-labelledby="report-title" className="scroll-mt-4 space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <h2 id="report-title" className="font-semibold text-base">
          {t('ofNotice')}
        </h2>
        <span className="text-muted">
          {[t(`kinds.${view.kind}`), shown?.number].filter(Boolean).join(' · ')}
        </span>
        <EditionStateBadge state={view.state} />
        {view.state !== 'draft' && (
          <Link href={`/reports/${view.id}`} className="ml-auto text-accent hover:underline">
            {t('openRecord')}
          </Link>
        )}
      </div>
      <EditionPanel inset actor={actor} view={view}>
        {view.state === 'issued' && hasRole(actor, 'analyst') && (
          <PrepareButton
            label={t('prepareNext')}
            prepare={prepareNoticeEditionAction.bind(null, notice.id)}
          />
        )}
        {others.length > 0 && (
          <Card title={t('earlier')} flush>
            <EditionList editions={others} />
          </Card>
        )}
      </EditionPanel>
    </section>
  )
}

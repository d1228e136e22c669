import { Inbox } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { MyQuestions } from '@/components/triage/home/my-questions'
import { Overview } from '@/components/triage/home/overview'
import { StartTriage } from '@/components/triage/home/start-triage'
import { FailedSyncs } from '@/components/triage/inventory/failed-syncs'
import { RunList } from '@/components/triage/run/run-list'
import { WatchFlags } from '@/components/triage/watch/watch-flags'
import { Callout } from '@/components/ui/callout'
import { Card, EmptyState } from '@/components/ui/card'
import { Pager } from '@/components/ui/pager'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { SAMPLES } from '@/lib/evidence/intel/samples'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { findSecondReader } from '@/lib/evidence/notices/by-model/ask'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listSyncStates } from '@/lib/triage/devices/sync'
import { listOpenQuestions } from '@/lib/triage/inbox/list'
import { getOverview } from '@/lib/triage/overview/overview'
import { listOpenTriages, PAGE_SIZE } from '@/lib/triage/runs/list-runs'
import { pageOfFlags } from '@/lib/triage/watch/flags'
import { readPastedAction, startNoticeAction, startTriageAction } from './actions'
import { dismissFlagAction, startFromFlagAction } from './watch-actions'

const FLAGS_SHOWN = 5

export const generateMetadata = titleFrom((t) => t('home.title'))

export default async function HomePage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/')
  const page = pageParam((await searchParams).page)
  const [news, offers, t, triages, questions, overview] = await Promise.all([
    pageOfFlags('triages', 1, FLAGS_SHOWN),
    pageOfFlags('offers', 1, FLAGS_SHOWN),
    getTranslations('home'),
    listOpenTriages(page),
    listOpenQuestions(actor),
    getOverview(),
  ])
  const flagActions = hasRole(actor, 'analyst')
    ? { start: startFromFlagAction, dismiss: dismissFlagAction }
    : null
  return (
    <PageFrame>
      <h1 className={PAGE_TITLE}>{t('title')}</h1>
      {hasRole(actor, 'analyst') ? (
        <StartTriage
          actions={{ start: startTriageAction, readPasted: readPastedAction, confirm: startNoticeAction }}
          inventories={await listInventories()}
          model={(await findSecondReader())?.model ?? null}
          samples={triages.total > 0 ? [] : SAMPLES.map(({ id }) => id)}
        />
      ) : (
        <Callout>{t('viewer')}</Callout>
      )}
      <WatchFlags {...news} actions={flagActions} />
      <WatchFlags {...offers} kind="offers" actions={flagActions} />
      <FailedSyncs syncs={await listSyncStates()} />
      <Overview {...overview} />
      <div className="grid items-start gap-5 lg:grid-cols-[minmax(0,1fr)_22rem]">
        <Card title={t('open')} flush>
          {triages.total === 0 && <EmptyState icon={Inbox} title={t('noneOpen')} hint={t('noneOpenHint')} />}
          <RunList runs={triages.items} />
          <Pager page={page} size={PAGE_SIZE} total={triages.total} hrefOf={(to) => `/?page=${to}`} />
        </Card>
        <MyQuestions {...questions} names={new Map(triages.items.map(({ id, title }) => [id, title]))} />
      </div>
    </PageFrame>
  )
}

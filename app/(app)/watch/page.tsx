import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { WatchFlags } from '@/components/triage/watch/watch-flags'
import { Pager } from '@/components/ui/pager'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { hasRole } from '@/lib/platform/accounts/roles'
import { FLAGS_PER_PAGE, pageOfFlags } from '@/lib/triage/watch/flags'
import { dismissFlagAction, startFromFlagAction } from '../watch-actions'

export const generateMetadata = titleFrom((t) => t('watch.title'))

export default async function WatchPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/watch')
  const query = await searchParams
  const kind = query.kind === 'triages' ? 'triages' : 'offers'
  const page = pageParam(query.page)
  const [{ flags, total }, t] = await Promise.all([pageOfFlags(kind, page), getTranslations('watch')])
  const actions = hasRole(actor, 'analyst')
    ? { start: startFromFlagAction, dismiss: dismissFlagAction }
    : null
  return (
    <PageFrame>
      <h1 className={PAGE_TITLE}>{t('title')}</h1>
      <p className="text-muted">{t('order')}</p>
      <WatchFlags flags={flags} kind={kind} actions={actions}>
        {total === 0 && <p className="px-4 py-3 text-muted">{t('none')}</p>}
        <Pager
          page={page}
          size={FLAGS_PER_PAGE}
          total={total}
          hrefOf={(to) => `/watch?kind=${kind}&page=${to}`}
        />
      </WatchFlags>
    </PageFrame>
  )
}

import { Inbox } from 'lucide-react'
import { getLocale, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { flawNames } from '@/app/_shared/flaw-names'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { pageParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { EditionList } from '@/components/report/edition/edition-list'
import { InboxItem } from '@/components/triage/inbox/inbox-item'
import { Threads } from '@/components/triage/inbox/threads'
import { CARD, Card, EmptyState } from '@/components/ui/card'
import { Pager } from '@/components/ui/pager'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { Tabs } from '@/components/ui/tabs'
import { assigneeChoices } from '@/lib/platform/accounts/assignees'
import { hasRole } from '@/lib/platform/accounts/roles'
import { getInbox } from '@/lib/report/editions/inbox'
import { SCOPES, type Scope } from '@/lib/triage/inbox/list'
import { PAGE_SIZE } from '@/lib/triage/runs/list-runs'

export const generateMetadata = titleFrom((t) => t('shell.inbox'))

export default async function InboxPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const actor = await requireActor('/inbox')
  const [query, t, language] = await Promise.all([searchParams, getTranslations(), getLocale()])
  const [scope, page] = [SCOPES.find((each) => each === query.scope) ?? 'mine', pageParam(query.page)]
  const [{ items, total, counts, approvals, drafts, unreported }, choices] = await Promise.all([
    getInbox(actor, { scope, page }),
    hasRole(actor, 'analyst') ? assigneeChoices() : [],
  ])
  const names = await flawNames([...items.filter(({ notice }) => !notice), ...approvals, ...drafts])
  const hrefOf = (to: Scope, toPage = 1): string => `/inbox?scope=${to}&page=${toPage}`
  return (
    <PageFrame>
      <h1 className={PAGE_TITLE}>{t('shell.inbox')}</h1>
      {approvals.length > 0 && (
        <Card title={t('inbox.approvals')} flush>
          <EditionList editions={approvals} names={names} />
        </Card>
      )}
      {drafts.length + unreported.length > 0 && (
        <Card title={t('editions.toWrite')} flush>
          <EditionList editions={drafts} names={names} unreported={unreported} />
        </Card>
      )}
      <Tabs
        label={t('inbox.questions')}
        tabs={SCOPES.map((each) => ({
          href: hrefOf(each),
          label: t(`inbox.scopes.${each}`),
          current: each === scope,
          count: counts[each],
        }))}
      />
      <div className={CARD}>
        {total === 0 && (
          <EmptyState icon={Inbox} title={t(`inbox.none.${scope}`)} hint={t('inbox.noneHint')} />
        )}
        <Threads threads={items} choices={choices}>
          <ul className="divide-y">
            {items.map((entry) => (
              <InboxItem key={entry.id} entry={entry} name={names.get(entry.runId)?.[language]} />
            ))}
          </ul>
        </Threads>
        <Pager page={page} size={PAGE_SIZE} total={total} hrefOf={(to) => hrefOf(scope, to)} />
      </div>
    </PageFrame>
  )
}

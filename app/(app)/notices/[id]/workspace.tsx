import { getFormatter, getTimeZone, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { pageParam, type SearchParams, textParam } from '@/app/_shared/search-params'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import type { OpenFlaw } from '@/components/triage/notice/answer-choices'
import { AnswerForUnit, AnswerMany } from '@/components/triage/notice/answer-many'
import { RefreshWhile } from '@/components/triage/notice/flaw-controls'
import { NewerInventories } from '@/components/triage/notice/newer-inventories'
import { addressCell, NoticeGrid, StateTotals } from '@/components/triage/notice/notice-grid'
import { Card } from '@/components/ui/card'
import { MaybeLink } from '@/components/ui/link'
import { Pager } from '@/components/ui/pager'
import { Tabs } from '@/components/ui/tabs'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { isAtRest } from '@/lib/platform/db/lock-run'
import { assessFlaw } from '@/lib/report/compose/flaws'
import type { Dropped } from '@/lib/triage/notices/confirmation'
import { buildGrid, type Grid, type GridRow } from '@/lib/triage/notices/grid'
import { type HeldAnswer, listHeldAnswers } from '@/lib/triage/notices/held-answers'
import { listNewerInventories } from '@/lib/triage/notices/newer-inventories'
import type { StoredNotice } from '@/lib/triage/notices/notices'
import { worstVerdict } from '@/lib/triage/rules/verdict/assess'
import { UNUSED } from '@/lib/triage/rules/wording/unused'
import { answerFlawsAction, startFlawAction } from './actions'

const PAGE_SIZE = 50

/** What the organisation itself has still to answer, and the grid of flaws by units. */
export async function Workspace({
  notice,
  actor,
  query,
}: {
  notice: StoredNotice
  actor: Actor
  query: Awaited<SearchParams>
}): Promise<ReactNode> {
  const { id, items, confirmed } = notice
  const [t, timeZone, held, newer] = await Promise.all([
    getTranslations(),
    getTimeZone(),
    listHeldAnswers(items.flatMap(({ runId }) => runId ?? [])),
    listNewerInventories(items),
  ])
  const grid = buildGrid(notice, { now: new Date(), timeZone })
  const verdicts = items.map(assessFlaw)
  const isAnalyst = hasRole(actor, 'analyst')
  const answering = {
    noticeId: id,
    unused: UNUSED[confirmed?.lang ?? 'zh'],
    answer: answerFlawsAction.bind(null, id),
  }
  const own = isAnalyst && grid.rows[0] ? listOpenFlaws(grid, grid.rows[0], held) : []
  const urgent = grid.rows.filter(({ needsAttention }) => needsAttention)
  const isFiltered = textParam(query.show) === 'attention'
  const rows = isFiltered ? urgent : grid.rows
  const page = Math.min(pageParam(query.page), Math.max(Math.ceil(rows.length / PAGE_SIZE), 1))
  const address = (filtered: boolean, to = 1): string =>
    `/notices/${id}?${new URLSearchParams({ show: filtered ? 'attention' : 'all', page: String(to) })}`
  return (
    <>
      <RefreshWhile busy={items.some(({ status }) => !isAtRest(status))} />
      {isAnalyst && <NewerInventories noticeId={id} names={newer.map(({ name }) => name)} />}
      {own.length > 0 && (
        <Card title={t('answering.own')}>
          <AnswerMany answering={answering} unitId={null} flaws={own} />
        </Card>
      )}
      <Card title={t('grid.title')} actions={<VerdictBadges verdict={worstVerdict(verdicts)} />} flush>
        {(grid.rows.length > 1 || isFiltered) && (
          <div className="flex flex-wrap items-center justify-between gap-x-4 border-b pr-4 pl-1 [&_nav]:border-b-0">
            <Tabs
              label={t('grid.show')}
              tabs={[
                { href: address(false), label: t('grid.all'), current: !isFiltered, count: grid.rows.length },
                {
                  href: address(true),
                  label: t('grid.attention'),
                  current: isFiltered,
                  count: urgent.length,
                },
              ]}
            />
            <StateTotals totals={grid.totals} className="py-2 pl-3 text-xs" />
          </div>
        )}
        {rows.length === 0 ? (
          <p className="p-4 text-muted">{t('grid.calm')}</p>
        ) : (
          <NoticeGrid
            flaws={grid.flaws}
            verdicts={verdicts}
            rows={rows.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
            start={isAnalyst ? startFlawAction.bind(null, id) : null}
            rowAction={(row) =>
              isAnalyst &&
              row.unit?.id && (
                <AnswerForUnit
                  name={row.unit.name}
                  answering={answering}
                  unitId={row.unit.id}
                  flaws={listOpenFlaws(grid, row)}
                />
              )
            }
          />
        )}
        <Pager page={page} size={PAGE_SIZE} total={rows.length} hrefOf={(to) => address(isFiltered, to)} />
        <DroppedFlaws dropped={confirmed?.dropped ?? []} />
      </Card>
    </>
  )
}

/** A flaw whose answer is held for its run has nothing to ask for the moment. */
function listOpenFlaws({ flaws }: Grid, row: GridRow, held: HeldAnswer[] = []): OpenFlaw[] {
  return flaws.flatMap(({ runId, name, isMatching }, at) => {
    const [cell, href] = [row.cells[at], addressCell(runId, row, at)]
    const given = held.filter((each) => each.runId === runId)
    if (!runId || !href || !cell?.open.length || given.some(({ refusal }) => !refusal)) return []
    return { runId, name, href, cell, isMatching, refusal: given[0]?.refusal }
  })
}

async function DroppedFlaws({ dropped }: { dropped: Dropped[] }): Promise<ReactNode> {
  const [t, format] = await Promise.all([getTranslations('grid'), getFormatter()])
  return (
    <ul className="space-y-1 px-4 py-2 text-muted text-xs empty:hidden">
      {dropped.map(({ label, runId, into, reason, by, at }) => {
        const values = { by, at: format.dateTime(new Date(at), { dateStyle: 'medium', timeStyle: 'short' }) }
        return (
          <li key={`${label} ${at}`} className="wrap-anywhere">
            <MaybeLink href={runId && `/runs/${runId}`} className="underline">
              {label}
            </MaybeLink>{' '}
            {into ? t('merged', { ...values, into }) : t('dropped', values)} {!into && reason}
          </li>
        )
      })}
    </ul>
  )
}

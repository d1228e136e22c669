import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { LevelBadge } from '@/components/triage/case/level-badge'
import { cn } from '@/components/ui/cn'
import { MaybeLink } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { ScrollBox } from '@/components/ui/scroll-box'
import { StatusBadge } from '@/components/workflow/run/badges'
import { usePhrase } from '@/i18n/use-phrase'
import { CELL_STATES, type GridFlaw, type GridRow, type Totals } from '@/lib/triage/notices/grid'
import type { Verdict } from '@/lib/triage/rules/verdict/assess'
import { StartFlaw } from './flaw-controls'
import { GridCell, StateMark, useHostWords } from './grid-cell'

const FIRST = 'sticky left-0 bg-surface px-4 py-1.5 text-left align-top'

export function StateTotals({ totals, className }: { totals: Totals; className?: string }): ReactNode {
  return (
    <ul className={cn('flex flex-wrap gap-x-4', className)}>
      {CELL_STATES.filter((state) => totals[state] > 0).map((state) => (
        <li key={state} className="flex">
          <StateMark state={state}>{totals[state]}</StateMark>
        </li>
      ))}
    </ul>
  )
}

/** Flaws across and units down. `start` is `null` for a reader who may not start triages. */
export function NoticeGrid({
  flaws,
  verdicts,
  rows,
  start,
  rowAction,
}: {
  flaws: GridFlaw[]
  /** One for each flaw. */
  verdicts: Verdict[]
  rows: GridRow[]
  start: ((position: number) => Promise<Outcome>) | null
  rowAction: (row: GridRow) => ReactNode
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const hostWords = useHostWords()
  const hasUnits = flaws.some(({ totals }) => Object.values(totals).some(Boolean))
  return (
    <ScrollBox className="max-h-[80vh]">
      <table
        className="w-full table-fixed border-separate border-spacing-0 [&_td]:border-b [&_th]:border-b"
        style={{ minWidth: `${12 + 7.1 * flaws.length}rem` }}
      >
        <caption className="sr-only">{t('grid.title')}</caption>
        <thead className="top-0 z-10 bg-surface sm:sticky">
          <tr>
            <th scope="col" className={cn(FIRST, 'w-32 align-bottom font-medium text-muted text-xs sm:w-48')}>
              {t('grid.unit')}
            </th>
            {flaws.map(({ runId, status, label, name }, position) => (
              <th
                key={label}
                scope="col"
                className="space-y-1 border-l px-2 py-1.5 text-left align-top font-normal text-xs"
              >
                <div className="wrap-anywhere line-clamp-3 font-medium" title={say(name)}>
                  <MaybeLink href={runId && `/runs/${runId}`} className="text-accent hover:underline">
                    {say(name)}
                  </MaybeLink>
                </div>
                {!say(name).includes(label) && (
                  <div className="wrap-anywhere text-[11px] text-muted">{label}</div>
                )}
                {status === null && <div className="text-muted">{t('notices.unstarted')}</div>}
                {(status === 'failed' || status === 'cancelled') && <StatusBadge status={status} />}
                {start && (status === null || status === 'cancelled') && (
                  <StartFlaw start={start.bind(null, position)} />
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={row.unit?.name ?? ''}>
              <th
                scope="row"
                className={cn(FIRST, 'py-0.5 pr-1', row.unit ? 'font-normal' : 'font-semibold')}
              >
                <div className="flex items-start justify-between gap-1">
                  <span className="wrap-anywhere py-0.5">{row.unit?.name ?? t('grid.own')}</span>
                  {rowAction(row)}
                </div>
              </th>
              {row.cells.map((cell, at) => (
                <GridCell key={flaws[at]?.label} cell={cell} href={addressCell(flaws[at]?.runId, row, at)} />
              ))}
            </tr>
          ))}
        </tbody>
        <tfoot className="text-xs">
          {(
            [
              ['totals', ({ totals }) => <StateTotals totals={totals} className="flex-col" />],
              ['allHosts', ({ hosts }) => hostWords(hosts) ?? '—'],
              [
                'level',
                (_, at) =>
                  verdicts[at] && <LevelBadge {...verdicts[at]} className="whitespace-normal rounded-md" />,
              ],
            ] as [name: 'totals' | 'allHosts' | 'level', show: (flaw: GridFlaw, at: number) => ReactNode][]
          )
            .filter(([name]) => name !== 'totals' || hasUnits)
            .map(([name, show]) => (
              <tr key={name}>
                <th scope="row" className={cn(FIRST, 'font-medium text-muted')}>
                  {t(`grid.${name}`)}
                </th>
                {flaws.map((flaw, at) => (
                  <td key={flaw.label} className="border-l px-2 py-1.5 align-top">
                    {show(flaw, at)}
                  </td>
                ))}
              </tr>
            ))}
        </tfoot>
      </table>
    </ScrollBox>
  )
}

export function addressCell(
  runId: string | null | undefined,
  { unit, cells }: GridRow,
  at: number,
): string | null {
  if (!runId) return null
  if (!unit) return `/runs/${runId}`
  const cell = cells[at]
  if (cell?.state !== 'not_sent') return `/runs/${runId}?tab=units&unit=${unit.id}`
  return `/runs/${runId}?tab=${cell.hosts.total > 0 ? 'hosts' : 'units'}`
}

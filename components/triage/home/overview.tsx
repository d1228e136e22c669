import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { CARD } from '@/components/ui/card'
import { cn } from '@/components/ui/cn'
import { Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import type { Due, Overview as Figures } from '@/lib/triage/overview/overview'
import type { Level } from '@/lib/triage/rules/verdict/assess'

const LEVEL_FILL: Record<Level, string> = {
  high: 'bg-danger',
  medium: 'bg-warning',
  low: 'bg-edge',
  none: 'bg-good',
}
const DUE_FILL: Record<Due, string> = {
  overdue: 'bg-danger',
  day: 'bg-warning',
  week: 'bg-accent',
  later: 'bg-accent',
  none: 'bg-edge',
}
/** Striped, so that it does not rest on colour alone. */
const UNKNOWN_FILL = 'bg-unknown bg-[repeating-linear-gradient(135deg,transparent_0_3px,#fff6_3px_5px)]'
const BARS = 'grid grid-cols-[auto_minmax(0,1fr)_auto] items-center gap-x-2.5 gap-y-1 text-xs'

export function Overview({ open, levels, deadlines, fixed, overdue, uncounted }: Figures): ReactNode {
  const t = useTranslations('glance')
  const anyFixed = fixed.undated > 0 || fixed.weeks.some(({ count }) => count > 0)
  if (open === 0 && !anyFixed && overdue.total === 0 && uncounted === 0) return null
  return (
    <div className="space-y-2">
      <div className="grid gap-3 sm:grid-cols-[repeat(auto-fit,minmax(13rem,1fr))]">
        {open > 0 && <Levels open={open} levels={levels} />}
        {open > 0 && (
          <Tile title={t('byDeadline')}>
            <dl className={BARS}>
              {deadlines.map(({ due, count }) => (
                <Bar key={due} label={t(`due.${due}`)} of={open} parts={[[DUE_FILL[due], count]]} />
              ))}
            </dl>
          </Tile>
        )}
        {overdue.total > 0 && <Overdue {...overdue} />}
        {anyFixed && <Fixed {...fixed} />}
      </div>
      {uncounted > 0 && <p className="text-muted text-xs">{t('uncounted', { count: uncounted })}</p>}
    </div>
  )
}

function Tile({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className={cn(CARD, 'flex min-w-0 flex-col gap-2 px-4 py-3')}>
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  )
}

function Bar({
  label,
  of,
  parts,
  note,
}: {
  label: string
  of: number
  parts: [fill: string, count: number][]
  note?: string
}): ReactNode {
  const total = parts.reduce((sum, [, count]) => sum + count, 0)
  return (
    <>
      <dt className={cn(total === 0 && 'text-muted')}>{label}</dt>
      <dd className="col-span-2 grid grid-cols-subgrid items-center" title={note}>
        <span aria-hidden className="flex h-2 overflow-hidden rounded-full bg-subtle">
          {parts.map(([fill, count]) => (
            <span
              key={fill}
              className={cn(fill, count > 0 && 'min-w-1')}
              style={{ width: `${(100 * count) / of}%` }}
            />
          ))}
        </span>
        <span className={cn('text-right tabular-nums', total === 0 ? 'text-muted' : 'font-medium')}>
          {total}
          {note && <span className="sr-only">, {note}</span>}
        </span>
      </dd>
    </>
  )
}

function Levels({ open, levels }: Pick<Figures, 'open' | 'levels'>): ReactNode {
  const t = useTranslations()
  const unsettled = levels.reduce((sum, { provisional }) => sum + provisional, 0)
  return (
    <Tile title={t('glance.byLevel')}>
      <dl className={BARS}>
        {levels.map(({ level, settled, provisional }) => (
          <Bar
            key={level}
            label={t(`level.${level}`)}
            of={open}
            parts={[
              [LEVEL_FILL[level], settled],
              [UNKNOWN_FILL, provisional],
            ]}
            note={provisional > 0 ? t('glance.provisional', { count: provisional }) : undefined}
          />
        ))}
      </dl>
      {unsettled > 0 && (
        <p className="-mt-1 flex items-center gap-1.5 text-unknown text-xs">
          <span aria-hidden className={cn(UNKNOWN_FILL, 'h-2 w-4 shrink-0 rounded-full')} />
          {t('glance.provisional', { count: unsettled })}
        </p>
      )}
    </Tile>
  )
}

function Overdue({ total, runs }: Figures['overdue']): ReactNode {
  const t = useTranslations('glance')
  const clock = useClock()
  const rest = runs.reduce((left, { count }) => left - count, total)
  return (
    <Tile title={t('overdue')}>
      <p className="font-semibold text-2xl text-danger tabular-nums leading-none">{total}</p>
      <ul className="space-y-1 text-xs">
        {runs.map(({ runId, vulnerabilityId, count, since }) => (
          <li key={runId} className="flex justify-between gap-2">
            <Link href={`/runs/${runId}`} className="truncate text-accent hover:underline">
              {vulnerabilityId ?? t('otherRun')}
            </Link>
            <span className="shrink-0 text-muted">{t('since', { count, day: clock.day(since) })}</span>
          </li>
        ))}
        {rest > 0 && <li className="text-muted">{t('elsewhere', { count: rest })}</li>}
      </ul>
    </Tile>
  )
}

function Fixed({ weeks, undated }: Figures['fixed']): ReactNode {
  const t = useTranslations('glance')
  const counts = weeks.map(({ count }) => count)
  const most = Math.max(1, ...counts)
  return (
    <Tile title={t('fixed')}>
      <p className="text-muted text-xs">
        <span className="font-semibold text-2xl text-ink tabular-nums leading-none">
          {counts.reduce((sum, count) => sum + count)}
        </span>{' '}
        {t('inWeeks', { weeks: weeks.length })}
      </p>
      <ol className="flex min-h-10 flex-1 gap-1">
        {weeks.map(({ monday, count }) => (
          <li key={monday} title={t('week', { day: monday, count })} className="relative flex-1 border-b-2">
            <span className="sr-only">{t('week', { day: monday, count })}</span>
            <span
              className={cn('absolute inset-x-0 bottom-0 rounded-t-xs bg-good', count > 0 && 'min-h-0.5')}
              style={{ height: `${(100 * count) / most}%` }}
            />
          </li>
        ))}
      </ol>
      <p aria-hidden className="-mt-1.5 flex justify-between text-muted text-xs">
        <span>{weeks[0]?.monday}</span>
        <span>{t('thisWeek')}</span>
      </p>
      {undated > 0 && <p className="text-unknown text-xs">{t('undated', { count: undated })}</p>}
    </Tile>
  )
}

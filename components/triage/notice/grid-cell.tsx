import {
  AlarmClock,
  Check,
  CircleAlert,
  CircleDashed,
  CircleHelp,
  Clock,
  GitCompareArrows,
  type LucideIcon,
  Siren,
  Wrench,
} from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'
import { Link } from '@/components/ui/link'
import type { Cell, CellState } from '@/lib/triage/notices/grid'
import type { HostCounts } from '@/lib/triage/rules/wording/host-counts'

const LOOKS: Record<CellState, { icon: LucideIcon; ink: string; fill?: string }> = {
  conflict: { icon: GitCompareArrows, ink: 'font-medium text-danger', fill: 'bg-warning-soft' },
  affected: { icon: CircleAlert, ink: 'font-medium text-danger', fill: 'bg-danger/8' },
  late: { icon: AlarmClock, ink: 'font-medium text-warning', fill: 'bg-warning-soft' },
  unknown: { icon: CircleHelp, ink: 'font-medium text-unknown', fill: 'bg-unknown/8' },
  waiting: { icon: Clock, ink: 'text-muted' },
  not_sent: { icon: CircleDashed, ink: 'text-muted' },
  fixed: { icon: Wrench, ink: 'text-good', fill: 'bg-good/8' },
  not_affected: { icon: Check, ink: 'text-good' },
}

const MARK = 'inline-flex items-center gap-1 whitespace-nowrap [&_svg]:size-3.5 [&_svg]:shrink-0'

export function StateMark({ state, children }: { state: CellState; children?: ReactNode }): ReactNode {
  const t = useTranslations('grid.states')
  const { icon: Icon, ink } = LOOKS[state]
  return (
    <span className={cn(MARK, ink)}>
      <Icon />
      {t(state)} {children}
    </span>
  )
}

/** The hosts that are unfixed, fixed and unknown, in words. `null` if there are none of those. */
export function useHostWords(): (hosts: HostCounts) => string | null {
  const t = useTranslations('grid.hosts')
  return (hosts) =>
    (['affected', 'mitigated', 'fixed', 'unknown'] as const)
      .filter((status) => hosts[status] > 0)
      .map((status) => t(status, { count: hosts[status] }))
      .join(' · ') || null
}

/** `href` is `null` for a flaw that has no triage. */
export function GridCell({ cell, href }: { cell: Cell; href: string | null }): ReactNode {
  const t = useTranslations('grid')
  const { state, owes, incident, forUnits } = cell
  const words = useHostWords()(cell.hosts)
  const { icon: Owing, ink } = LOOKS[owes === 'late' ? 'late' : 'waiting']
  const content = (
    <>
      <span className="flex items-center justify-between gap-1">
        <StateMark state={state} />
        {owes !== 'nothing' && owes !== state && (
          <span className={cn(MARK, ink)} title={t(`owes.${owes}`)}>
            <Owing />
            <span className="sr-only">{t(`owes.${owes}`)}</span>
          </span>
        )}
      </span>
      {incident && (
        <span className={cn(MARK, 'font-semibold text-danger')}>
          <Siren />
          {t('incident')}
        </span>
      )}
      {words && <span className="block text-ink">{words}</span>}
      {forUnits > 0 && <span className="block text-muted">{t('forUnits', { count: forUnits })}</span>}
    </>
  )
  const box = 'block h-full px-2 py-1.5'
  return (
    <td data-state={state} className={cn('h-px border-l p-0 align-top text-xs', LOOKS[state].fill)}>
      {href ? (
        <Link href={href} className={cn(box, '-outline-offset-2 hover:bg-accent/8')}>
          {content}
        </Link>
      ) : (
        <span className={box}>{content}</span>
      )}
    </td>
  )
}

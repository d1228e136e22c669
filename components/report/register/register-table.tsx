import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { Badge } from '@/components/ui/badge'
import { cn } from '@/components/ui/cn'
import { Link } from '@/components/ui/link'
import { TableHead } from '@/components/ui/lists'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useClock } from '@/components/ui/use-clock'
import type { RegisterItem } from '@/lib/report/register/register'
import type { Punctuality } from '@/lib/report/register/replies'

const TABLE =
  'w-full text-left tabular-nums [&_:is(td,th):last-child]:pr-4 [&_:is(td,th)]:py-2 [&_:is(td,th)]:pl-4 [&_tbody_tr]:border-t'
const ALARM = 'font-medium text-danger'

export function RegisterTable({ items }: { items: RegisterItem[] }): ReactNode {
  const t = useTranslations('register')
  const headings = ['notice', 'received', 'due', 'replied', 'finding', 'report'] as const
  return (
    <ScrollBox>
      <table className={cn(TABLE, 'min-w-4xl')}>
        <TableHead labels={headings.map((name) => t(name))} />
        <tbody>
          {items.map((item) => (
            <RegisterRow key={item.id} item={item} />
          ))}
        </tbody>
      </table>
    </ScrollBox>
  )
}

function RegisterRow({ item }: { item: RegisterItem }): ReactNode {
  const t = useTranslations('register')
  const [language, clock] = [useLocale(), useClock()]
  const { stage, late, flaws, units, verdict, editions } = item
  const [only] = flaws.length === 1 ? flaws : []
  const about = [
    item.issuer,
    item.number,
    only?.id ?? (flaws.length > 0 && t('flaws', { count: flaws.length })),
  ]
  const [first, last] = [editions[0], editions.at(-1)]
  return (
    <tr className="whitespace-nowrap align-top">
      <td className="w-full whitespace-normal">
        <Link href={`/notices/${item.id}`} className="wrap-anywhere line-clamp-2 font-medium hover:underline">
          {item.title ?? only?.name[language] ?? item.fileName ?? t('untitled')}
        </Link>
        <p className="wrap-anywhere text-muted text-xs">{about.filter(Boolean).join(' · ')}</p>
      </td>
      <td>{clock.day(item.receivedAt)}</td>
      <td className={cn(late && stage === 'open' && ALARM)}>{item.dueAt ? clock.moment(item.dueAt) : '—'}</td>
      <td className={cn(units.replied < units.sent && 'font-medium text-warning')}>
        {units.sent > 0 && !item.uncounted ? `${units.replied} / ${units.sent}` : '—'}
      </td>
      <td>
        <div className="flex gap-1">
          {item.uncounted ? (
            <Badge tone="unknown">{t('uncounted')}</Badge>
          ) : (
            verdict && <VerdictBadges verdict={verdict} />
          )}
        </div>
        {item.unfixedHosts > 0 && (
          <p className="mt-0.5 text-danger text-xs">{t('unfixed', { count: item.unfixedHosts })}</p>
        )}
      </td>
      <td>
        {first && last ? (
          <>
            <Link href={`/reports/${last.id}`} className="text-accent hover:underline">
              {last.number ?? t('views.issued')}
            </Link>
            <p className="text-muted text-xs">
              {clock.day(last.issuedAt)}
              {late && ` · ${t('issuedLate')}`}
            </p>
          </>
        ) : (
          <Badge tone={late ? 'danger' : stage === 'closed' ? 'neutral' : 'accent'}>
            {t(stage === 'closed' ? 'closed' : `views.${late ? 'overdue' : stage}`)}
          </Badge>
        )}
      </td>
    </tr>
  )
}

export function PunctualityTable({ units }: { units: Punctuality[] }): ReactNode {
  const t = useTranslations('register.punctuality')
  const counts = ['notices', 'onTime', 'late', 'overdue', 'pending', 'meanHoursLate'] as const
  return (
    <ScrollBox>
      <table className={cn(TABLE, '[&_:is(td,th):not(:first-child)]:text-right')}>
        <TableHead labels={[t('name'), ...counts.map((name) => t(name))]} />
        <tbody>
          {units.map((unit) => (
            <tr key={unit.unitId}>
              <td className="min-w-40 font-medium">{unit.name}</td>
              {counts.map((name) => (
                <td
                  key={name}
                  className={cn(unit[name] ? ['late', 'overdue'].includes(name) && ALARM : 'text-muted')}
                >
                  {unit[name] ?? '—'}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </ScrollBox>
  )
}

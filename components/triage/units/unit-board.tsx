import { Building2 } from 'lucide-react'
import { useTimeZone, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { VerdictBadges } from '@/components/triage/case/level-badge'
import { RemindButton } from '@/components/triage/inbox/remind-button'
import { Badge } from '@/components/ui/badge'
import { Card, EmptyState, ListCard } from '@/components/ui/card'
import { ButtonLink, Link } from '@/components/ui/link'
import { useClock } from '@/components/ui/use-clock'
import { instantOf } from '@/lib/base/time'
import type { TriageCase } from '@/lib/triage/rules/case'
import { UNIT_STATES, type UnitName } from '@/lib/triage/rules/units'
import { boardOf } from '@/lib/triage/units/board'
import { SendDialog } from './send-dialog'
import { ReplyBadge, UnitDue } from './unit-badges'

interface Props {
  runId: string
  triage: TriageCase
  listed: UnitName[]
  /** Ids of the units that a mail has not reached. */
  undelivered: string[]
  maySend: boolean
}

const COLUMNS = ['unit', 'reply', 'verdict', 'hosts', 'due'] as const

/** Those who have still to reply come first. */
export function UnitBoard({ runId, triage, listed, undelivered, maySend }: Props): ReactNode {
  const t = useTranslations('units')
  const tInbox = useTranslations('inbox')
  const clock = useClock()
  const zone = useTimeZone() ?? 'UTC'
  const { deadline } = triage.notice
  const { units, removed } = boardOf(triage)
  const unsent = listed.filter(({ id }) => !units.some((unit) => unit.id === id))
  const rows = units.toSorted((a, b) => UNIT_STATES.indexOf(a.state) - UNIT_STATES.indexOf(b.state))
  const answered = units.filter(({ state }) => state === 'answered').length
  const late = units.filter(({ lateMinutes }) => lateMinutes !== null).length
  const addressOf = (unitId: string): string => `/runs/${runId}?tab=units&unit=${unitId}`
  const actions = maySend && (
    <>
      <ButtonLink href="/settings/units" size="small" variant="ghost">
        {t('manage')}
      </ButtonLink>
      {unsent.length > 0 && (
        <SendDialog
          path={`/runs/${runId}`}
          units={unsent}
          due={deadline ? instantOf(deadline, zone).toISOString() : null}
        />
      )}
    </>
  )
  return (
    <div className="space-y-4">
      <Card title={t('title')} actions={actions} flush>
        {units.length === 0 ? (
          <EmptyState icon={Building2} title={t('notSent')} hint={t('noneHint')} />
        ) : (
          <>
            <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-3">
              <span aria-hidden className="h-1.5 w-32 overflow-hidden rounded-full bg-line">
                <span
                  className="block h-full bg-accent"
                  style={{ width: `${(100 * answered) / units.length}%` }}
                />
              </span>
              {t('progress', { answered, total: units.length })}
              {late > 0 && <Badge tone="danger">{t('lateCount', { count: late })}</Badge>}
              {maySend && answered < units.length && (
                <RemindButton label={tInbox('remindUnits')} path={`/runs/${runId}/remind`} />
              )}
            </div>
            <div className="overflow-x-auto">
              <table className="w-full text-left [&_td]:px-4 [&_td]:py-2 [&_th]:px-4 [&_th]:py-2">
                <thead className="whitespace-nowrap text-muted text-xs">
                  <tr>
                    {COLUMNS.map((name) => (
                      <th key={name} className="font-medium">
                        {t(name)}
                      </th>
                    ))}
                    <td />
                  </tr>
                </thead>
                <tbody>
                  {rows.map((row) => (
                    <tr key={row.id} className="border-t">
                      <th scope="row" className="min-w-32 font-medium">
                        <Link href={addressOf(row.id)} className="hover:underline">
                          {row.name}
                        </Link>
                      </th>
                      <td>
                        <span className="flex flex-wrap gap-1.5">
                          <ReplyBadge row={row} />
                          {row.state !== 'answered' && undelivered.includes(row.id) && (
                            <Badge tone="danger">{tInbox('undelivered')}</Badge>
                          )}
                        </span>
                      </td>
                      <td>
                        <span className="flex gap-1.5">
                          <VerdictBadges verdict={row.verdict} />
                        </span>
                      </td>
                      <td className="whitespace-nowrap text-muted">
                        {row.hosts.total > 0 ? t('hostCount', { ...row.hosts }) : '—'}
                      </td>
                      <td>
                        <UnitDue row={row} />
                      </td>
                      <td className="whitespace-nowrap text-right">
                        <Link href={addressOf(row.id)} className="text-accent hover:underline">
                          {t(maySend && row.state !== 'answered' ? 'answerFor' : 'view')}
                        </Link>
                      </td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
          </>
        )}
      </Card>
      {removed.length > 0 && (
        <ListCard title={t('removed')}>
          {removed.map(({ id, name, at, reason }) => (
            <li key={id} className="px-4 py-2">
              <span className="font-medium">{name}</span>{' '}
              <span className="text-muted text-xs">{clock.moment(at)}</span>
              <p className="whitespace-pre-wrap">{reason}</p>
            </li>
          ))}
        </ListCard>
      )}
    </div>
  )
}

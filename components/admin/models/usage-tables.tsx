import { useFormatter, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { MaybeLink } from '@/components/ui/link'
import { TableHead } from '@/components/ui/lists'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useClock } from '@/components/ui/use-clock'
import type { UsageReport, UsageTotal } from '@/lib/platform/models/ledger'
import type { Purpose } from '@/lib/platform/models/types'

const TABLE =
  'w-full whitespace-nowrap text-left tabular-nums [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1.5 [&_tr>:first-child]:pl-4 [&_tr>:last-child]:pr-4'
const HEAD = 'text-muted text-xs [&_th]:font-medium'
const NUMBER = 'text-right'
const CALL_COLUMNS = ['when', 'purpose', 'model', 'user', 'tokens', 'cost', 'latency', 'outcome'] as const
/** Any other outcome is a failure. */
const OUTCOME_TONES: Record<string, Tone> = { ok: 'good', cancelled: 'neutral', unfinished: 'neutral' }

function Cost({ dollars }: { dollars: number | null }): ReactNode {
  const t = useTranslations('usage')
  if (dollars === null) return <span className="text-unknown">{t('unknown')}</span>
  return dollars > 0 && dollars < 0.0001 ? '<$0.0001' : `$${dollars.toFixed(dollars < 1 ? 4 : 2)}`
}

export function TotalsTable({ report }: { report: UsageReport }): ReactNode {
  const t = useTranslations('usage')
  const format = useFormatter()
  const row = (name: string, total: UsageTotal): ReactNode => (
    <tr key={name}>
      <td>{name}</td>
      {[total.calls, total.failed, total.inputTokens, total.outputTokens].map((value, column) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the columns are fixed
        <td key={column} className={NUMBER}>
          {format.number(value)}
        </td>
      ))}
      <td className={NUMBER}>
        {total.cost === null && total.unpriced === 0 ? '–' : <Cost dollars={total.cost} />}
        {total.cost !== null && total.unpriced > 0 && (
          <span className="text-unknown text-xs"> {t('unpriced', { calls: total.unpriced })}</span>
        )}
      </td>
    </tr>
  )
  return (
    <ScrollBox>
      <table className={TABLE}>
        <thead className={HEAD}>
          <tr>
            <td />
            {(['calls', 'failed', 'input', 'output', 'cost'] as const).map((name) => (
              <th key={name} className={NUMBER}>
                {t(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="font-medium">{row(t('all'), report.total)}</tbody>
        {(['byModel', 'byPurpose', 'byUser'] as const).map((group) => (
          <tbody key={group} className="border-t">
            <tr className={HEAD}>
              <th colSpan={6}>{t(group)}</th>
            </tr>
            {report[group].map((total) =>
              row(
                group === 'byPurpose' ? t(`purposes.${total.name as Purpose}`) : (total.name ?? '–'),
                total,
              ),
            )}
          </tbody>
        ))}
      </table>
    </ScrollBox>
  )
}

export function CallTable({ calls }: { calls: UsageReport['calls'] }): ReactNode {
  const t = useTranslations('usage')
  const [format, clock] = [useFormatter(), useClock()]
  return (
    <ScrollBox>
      <table className={TABLE}>
        <TableHead labels={CALL_COLUMNS.map((name) => t(name))} />
        <tbody>
          {calls.map(({ id, runId, inputTokens, outputTokens, latencyMs, outcome, ...call }) => {
            const purpose = t(`purposes.${call.purpose as Purpose}`)
            const known = `outcomes.${outcome}` as 'outcomes.ok'
            return (
              <tr key={id} className="border-t">
                <td className="text-muted">{clock.moment(call.at)}</td>
                <td>
                  <MaybeLink href={runId && `/runs/${runId}`} className="text-accent hover:underline">
                    {purpose}
                  </MaybeLink>
                </td>
                <td>{call.model ?? '–'}</td>
                <td>{call.userName ?? '–'}</td>
                <td>
                  {inputTokens === null || outputTokens === null
                    ? '–'
                    : `${call.estimated ? '≈ ' : ''}${format.number(inputTokens)} / ${format.number(outputTokens)}`}
                </td>
                <td>{call.requests === 0 ? '–' : <Cost dollars={call.cost} />}</td>
                <td>{latencyMs === null ? '–' : `${format.number(latencyMs)} ms`}</td>
                <td>
                  <Badge tone={OUTCOME_TONES[outcome] ?? 'danger'}>{t.has(known) ? t(known) : outcome}</Badge>
                </td>
              </tr>
            )
          })}
        </tbody>
      </table>
    </ScrollBox>
  )
}

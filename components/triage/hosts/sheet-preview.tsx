'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Callout } from '@/components/ui/callout'
import { Bullets } from '@/components/ui/lists'
import { Pager } from '@/components/ui/pager'
import { ScrollBox } from '@/components/ui/scroll-box'
import { usePhrase } from '@/i18n/use-phrase'
import type { Finding } from '@/lib/base/finding'
import { andMore } from '@/lib/base/problems'
import type { Criticality } from '@/lib/evidence/model/component'
import type { SheetPreview } from '@/lib/triage/cases/exchange'
import type { HostStatus } from '@/lib/triage/rules/case'
import type { RowChange } from '@/lib/triage/rules/exchange/sheet-in'

const PAGE_SIZE = 100

export function SheetProblems({
  problems,
  unlisted,
  className,
}: Pick<SheetPreview, 'problems' | 'unlisted'> & { className: string }): ReactNode {
  const say = usePhrase()
  return (
    <ScrollBox className={className}>
      <Bullets lines={[...problems, ...(unlisted ? [andMore(unlisted)] : [])].map(say)} />
    </ScrollBox>
  )
}

/** Each cell that a returned sheet would change, and each row that it would leave out. */
export function SheetChanges({ preview }: { preview: SheetPreview }): ReactNode {
  const t = useTranslations()
  const { changes, problems, unlisted = 0, updated, added, unchanged } = preview
  const [page, setPage] = useState(1)

  function describe(column: RowChange['cells'][number]['column'], value: string | null): string {
    if (value === null) return '—'
    if (column === 'status') return t(`hosts.statuses.${value as HostStatus}`)
    if (column === 'exposure') return t(`finding.${value as Finding}`)
    return column === 'criticality' ? t(`hosts.criticalities.${value as Criticality}`) : value
  }

  return (
    <>
      <p>{t('comparison.sheet.counts', { updated, added, unchanged })}</p>
      {problems.length > 0 && (
        <Callout tone="warning">
          <p className="font-medium">
            {t('comparison.sheet.leftOut', { count: problems.length + unlisted })}
          </p>
          <SheetProblems {...preview} className="max-h-32" />
        </Callout>
      )}
      {changes.length > 0 && (
        <div className="rounded-md border">
          <ScrollBox key={page} className="max-h-[45vh]">
            <table className="w-full text-left [&_tr>*]:px-2 [&_tr>*]:py-1">
              <thead className="sticky top-0 bg-surface text-muted text-xs">
                <tr className="h-8 *:font-medium">
                  <th>{t('hosts.host')}</th>
                  <th>{t('comparison.sheet.column')}</th>
                  <th>{t('comparison.sheet.from')}</th>
                  <th>{t('comparison.sheet.to')}</th>
                </tr>
              </thead>
              {changes.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((change, at) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: a host may have several rows, and the list never changes.
                <tbody key={at} className="wrap-break-word border-t *:align-top">
                  {change.cells.map(({ column, from, to }, index) => (
                    <tr key={column}>
                      {index === 0 && (
                        <th scope="rowgroup" rowSpan={change.cells.length} className="font-medium">
                          {change.host}{' '}
                          {change.added && <Badge tone="accent">{t('comparison.sheet.added')}</Badge>}
                          <span className="block font-normal text-muted text-xs">
                            {[change.unit, change.ip !== change.host && change.ip]
                              .filter(Boolean)
                              .join(' · ')}
                          </span>
                        </th>
                      )}
                      <td className="text-muted">{t(`hosts.${column}`)}</td>
                      <td>{describe(column, from)}</td>
                      <td className="font-medium">{describe(column, to)}</td>
                    </tr>
                  ))}
                </tbody>
              ))}
            </table>
          </ScrollBox>
          <Pager page={page} size={PAGE_SIZE} total={changes.length} onTurn={setPage} />
        </div>
      )}
    </>
  )
}

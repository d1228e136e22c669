import { ClockAlert, Pencil } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { LevelBadge } from '@/components/triage/case/level-badge'
import { IconButton } from '@/components/ui/button'
import { Input, Select } from '@/components/ui/field'
import { ScrollBox } from '@/components/ui/scroll-box'
import type { HostRow } from '@/lib/triage/cases/host-view'
import { HOST_STATUSES, type Host } from '@/lib/triage/rules/case'
import { countHosts } from '@/lib/triage/rules/wording/host-counts'
import { nameHost } from './filter'
import { ExposureBadge, HostStatusBadge } from './host-badges'

/** What decides the work comes first, where a narrow screen shows it. */
const COLUMNS = [
  'host',
  'unit',
  'system',
  'status',
  'risk',
  'due',
  'exposure',
  'product',
  'version',
  'ip',
  'criticality',
  'owner',
  'date',
  'measure',
  'retestDate',
] as const
type Column = (typeof COLUMNS)[number]

const OPTIONAL = ['unit', 'system', 'measure', 'retestDate'] as const

/** Without the optional ones that no row fills. */
export function listColumns(hosts: Host[]): Column[] {
  const empty: Column[] = OPTIONAL.filter((column) => !hosts.some((host) => host[column]))
  return COLUMNS.filter((column) => !empty.includes(column))
}

export interface RowControls {
  selected: ReadonlySet<number>
  select(indexes: number[], on: boolean): void
  edit(index: number): void
}

/** `rows` are one page of the table. */
export function HostRows({
  rows,
  columns,
  controls,
}: {
  rows: HostRow[]
  columns: Column[]
  controls: RowControls | null
}): ReactNode {
  const t = useTranslations('hosts')
  return (
    <ScrollBox className="@container">
      <table className="w-full whitespace-nowrap text-left [&_tr>*]:px-2 [&_tr>:first-child]:pl-4">
        <thead className="text-muted text-xs">
          <tr className="h-8">
            {controls && <td className="w-0" />}
            {columns.map((column) => (
              <th key={column} className="font-medium">
                {t(column)}
              </th>
            ))}
            {controls && <td className="w-0" />}
          </tr>
        </thead>
        {rows.map(({ index, host, risk, due, overdue, reason, details }) => (
          <tbody key={index} className="border-t hover:bg-subtle/50 has-checked:bg-accent/5">
            <tr className="h-10">
              {controls && (
                <td className="pr-0!">
                  <input
                    type="checkbox"
                    className="block size-4"
                    aria-label={t('select', { host: nameHost(host) })}
                    checked={controls.selected.has(index)}
                    onChange={({ target }) => controls.select([index], target.checked)}
                  />
                </td>
              )}
              <th scope="row" className="max-w-72 truncate font-medium" title={host.host}>
                {host.host}
              </th>
              {columns.includes('unit') && <Cell text={host.unit ?? t('own')} />}
              {columns.includes('system') && <Cell text={host.system} />}
              <td>
                <HostStatusBadge status={host.status} />
              </td>
              <td>{risk && <LevelBadge {...risk} />}</td>
              <td className={overdue ? 'font-medium text-danger' : undefined}>
                {due}
                {overdue && (
                  <ClockAlert
                    role="img"
                    aria-label={t('overdue')}
                    className="ml-1 inline size-3.5 align-[-2px]"
                  />
                )}
              </td>
              <td>
                <ExposureBadge exposure={host.exposure} />
              </td>
              <Cell text={host.product} />
              <Cell text={host.version} />
              <Cell text={host.ip} />
              <Cell text={host.criticality ? t(`criticalities.${host.criticality}`) : null} />
              <Cell text={host.owner} />
              <Cell text={host.date} />
              {columns.includes('measure') && <Cell text={host.measure} />}
              {columns.includes('retestDate') && <Cell text={host.retestDate} />}
              {controls && (
                <td className="sticky right-0">
                  <IconButton
                    label={t('editOne', { host: nameHost(host) })}
                    className="border-line bg-surface"
                    onClick={() => controls.edit(index)}
                  >
                    <Pencil />
                  </IconButton>
                </td>
              )}
            </tr>
            {(reason || details || host.justification) && (
              <tr>
                {controls && <td />}
                <td colSpan={columns.length + 1} className="whitespace-normal pb-2 text-muted text-xs">
                  {/* No wider than the box, so that it can be read without scrolling sideways. */}
                  <p className="sticky left-4 max-w-[calc(100cqw-3.5rem)]">
                    {reason} {details && <span className="mx-1 text-ink">{details}</span>}{' '}
                    {host.justification && (
                      <span className="text-ink">
                        {t('justified', { justification: host.justification })}
                      </span>
                    )}
                  </p>
                </td>
              </tr>
            )}
          </tbody>
        ))}
      </table>
    </ScrollBox>
  )
}

function Cell({ text }: { text: string | null | undefined }): ReactNode {
  return (
    <td className="max-w-48 truncate" title={text ?? undefined}>
      {text}
    </td>
  )
}

interface View {
  filter: string
  status: string
}

export function HostFilters({
  hosts,
  view,
  onChange,
}: {
  hosts: Host[]
  view: View
  onChange: (change: Partial<View>) => void
}): ReactNode {
  const t = useTranslations('hosts')
  const counts = countHosts(hosts)
  return (
    <div className="flex gap-2 max-sm:order-first max-sm:w-full sm:ml-auto">
      <Input
        type="search"
        aria-label={t('filter')}
        placeholder={t('filter')}
        value={view.filter}
        onChange={({ target }) => onChange({ filter: target.value })}
        className="h-8 sm:w-52"
      />
      <Select
        aria-label={t('status')}
        value={view.status}
        onChange={({ target }) => onChange({ status: target.value })}
        className="h-8 sm:w-auto"
      >
        <option value="">{`${t('all')} (${counts.total})`}</option>
        {HOST_STATUSES.map((status) => (
          <option key={status} value={status}>{`${t(`statuses.${status}`)} (${counts[status]})`}</option>
        ))}
      </Select>
    </div>
  )
}

import { Pencil } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { Host } from '@/lib/triage/case'
import { IconButton } from '../ui/button'
import { ExposureBadge, HostStatusBadge } from './host-badges'

const COLUMNS = ['host', 'ip', 'product', 'version', 'status', 'exposure', 'owner', 'date'] as const

export interface RowControls {
  selected: ReadonlySet<number>
  select(indexes: number[], on: boolean): void
  edit(index: number): void
}

/** `rows` are one page of the table, each with its index in the whole. */
export function HostRows({
  rows,
  controls,
}: {
  rows: [number, Host][]
  controls: RowControls | null
}): ReactNode {
  const t = useTranslations('hosts')
  return (
    <div className="relative overflow-x-auto">
      <table className="w-full whitespace-nowrap text-left [&_td]:px-3 [&_th]:px-3">
        <thead className="text-muted text-xs">
          <tr className="h-8">
            {controls && <td className="w-0" />}
            {COLUMNS.map((column) => (
              <th key={column} className="font-medium">
                {t(column)}
              </th>
            ))}
            {controls && <td className="w-0" />}
          </tr>
        </thead>
        <tbody>
          {rows.map(([index, host]) => (
            <tr key={index} className="h-10 border-t hover:bg-subtle/50 has-checked:bg-accent/5">
              {controls && (
                <td className="pr-0! pl-4!">
                  <input
                    type="checkbox"
                    className="block size-4"
                    aria-label={t('select', { host: host.host })}
                    checked={controls.selected.has(index)}
                    onChange={({ target }) => controls.select([index], target.checked)}
                  />
                </td>
              )}
              <th scope="row" className="max-w-72 truncate font-medium" title={host.host}>
                {host.host}
              </th>
              <Cell text={host.ip} />
              <Cell text={host.product} />
              <Cell text={host.version} />
              <td>
                <HostStatusBadge status={host.status} />
              </td>
              <td>
                <ExposureBadge exposure={host.exposure} />
              </td>
              <Cell text={host.owner} />
              <Cell text={host.date} />
              {controls && (
                <td>
                  <IconButton label={t('editOne', { host: host.host })} onClick={() => controls.edit(index)}>
                    <Pencil />
                  </IconButton>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

function Cell({ text }: { text: string | null }): ReactNode {
  return (
    <td className="max-w-48 truncate" title={text ?? undefined}>
      {text}
    </td>
  )
}

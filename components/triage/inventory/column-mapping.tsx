import { Lock } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Card } from '@/components/ui/card'
import { Checkbox, Select } from '@/components/ui/field'
import { FIELDS, type Field, type Mapping, type TablePreview } from '@/lib/evidence/inventory/model'

export function ColumnMapping({
  table,
  corrections,
  canSkip,
  onChange,
}: {
  table: TablePreview
  corrections: Mapping[string]
  canSkip: boolean
  onChange: (corrections: Mapping[string]) => void
}): ReactNode {
  const t = useTranslations('inventory')
  const about = t('table', { row: String(table.headerRow), rows: table.rows })
  return (
    <Card
      flush
      title={table.sheet ? `${table.sheet} · ${about}` : about}
      actions={
        canSkip && (
          <Checkbox
            label={t('include')}
            checked={!corrections.skip}
            onChange={({ target }) => onChange({ ...corrections, skip: !target.checked })}
          />
        )
      }
    >
      <table
        hidden={corrections.skip}
        className="w-full table-fixed text-left [&_td]:px-4 [&_th]:px-4 [&_th]:font-medium"
      >
        <thead>
          <tr className="h-8 whitespace-nowrap text-muted text-xs">
            <th className="sm:w-1/4">{t('column')}</th>
            <th className="max-sm:hidden">{t('examples')}</th>
            <th className="sm:w-56">{t('readAs')}</th>
          </tr>
        </thead>
        <tbody>
          {[...table.columns.entries()].map(([at, { heading, field, secret, samples }]) => {
            const name = heading || t('unnamed', { number: String(at + 1) })
            return (
              <tr key={at} className="h-9 border-t">
                <th scope="row" className="truncate" title={name}>
                  {name}
                </th>
                <td className="truncate text-muted max-sm:hidden">{samples.join(' · ')}</td>
                <td>
                  {secret ? (
                    <span className="flex items-center gap-1.5 text-muted">
                      <Lock className="size-3.5 shrink-0" />
                      {t('secret')}
                    </span>
                  ) : (
                    <Select
                      aria-label={t('readColumnAs', { heading: name })}
                      className={field === 'ignore' ? 'h-7 text-muted' : 'h-7'}
                      value={corrections.columns?.[at + 1] ?? field}
                      onChange={({ target }) =>
                        onChange({
                          ...corrections,
                          columns: { ...corrections.columns, [at + 1]: target.value as Field },
                        })
                      }
                      options={FIELDS.map((each) => [each, t(`fields.${each}`)])}
                    />
                  )}
                </td>
              </tr>
            )
          })}
        </tbody>
      </table>
    </Card>
  )
}

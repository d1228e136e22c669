'use client'

import { LoaderCircle, Lock } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Dialog } from '@/components/ui/dialog'
import { Checkbox, Select, TextField } from '@/components/ui/field'
import { type Outcome, upload } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import {
  FIELDS,
  type Field,
  FORMATS,
  type InventoryPreview,
  type InventorySummary,
  type Mapping,
  type TablePreview,
  type WithPlainWarnings,
} from '@/lib/evidence/inventory/model'
import { ComponentTable } from './component-table'
import { Warnings } from './inventory-facts'

type Preview = WithPlainWarnings<InventoryPreview>

/** The file stays in the browser and is sent again for each preview, so the server keeps no copy of it. */
export function UploadInventory({
  file,
  replaces,
  onDone,
  onClose,
}: {
  file: File
  replaces?: string
  onDone: (inventory: InventorySummary) => void
  onClose: () => void
}): ReactNode {
  const t = useTranslations('inventory')
  const common = useTranslations('common')
  const say = usePhrase()
  const [name, setName] = useState(file.name.replace(/(?<=.)\.\w+$/, ''))
  const [mapping, setMapping] = useState<Mapping>({})
  const [percent, setPercent] = useState(0)
  const [shown, setShown] = useState<{ mapping: Mapping; outcome: Outcome<Preview> } | null>(null)
  const { pending, failure, run } = useAction()

  useEffect(() => {
    let isLatest = true
    const query = new URLSearchParams({ mapping: JSON.stringify(mapping) })
    upload<Preview>(`/api/v1/inventories/preview?${query}`, file, setPercent).then((outcome) => {
      if (isLatest) setShown({ mapping, outcome })
    })
    return () => {
      isLatest = false
    }
  }, [file, mapping])

  function save(): void {
    const query = new URLSearchParams({
      mapping: JSON.stringify(mapping),
      ...(!replaces && name.trim() && { name }),
    })
    const address = `/api/v1/inventories${replaces ? `/${replaces}/replace` : ''}?${query}`
    run(
      () => upload<WithPlainWarnings<InventorySummary>>(address, file, setPercent),
      ({ warningsI18n, ...inventory }) => onDone({ ...inventory, warnings: warningsI18n }),
    )
  }

  const preview = shown?.outcome.ok ? shown.outcome.value : null
  const isReading = shown?.mapping !== mapping
  return (
    <Dialog
      title={t(replaces ? 'replaceTitle' : 'importTitle', { file: file.name })}
      onClose={onClose}
      className="w-4xl pb-0"
    >
      <div className="space-y-4">
        {shown && !shown.outcome.ok && <FailureNote failure={shown.outcome} />}
        {preview && (
          <>
            {!replaces && (
              <TextField
                label={t('name')}
                value={name}
                maxLength={200}
                onChange={({ target }) => setName(target.value)}
              />
            )}
            {preview.problem && <Callout tone="danger">{say(preview.problem)}</Callout>}
            <Warnings warnings={preview.warningsI18n} />
            {[...preview.tables.entries()].map(([at, table]) => (
              <ColumnMapping
                key={at}
                table={table}
                corrections={mapping[at + 1] ?? {}}
                canSkip={preview.tables.length > 1}
                onChange={(corrections) => setMapping({ ...mapping, [at + 1]: corrections })}
              />
            ))}
            {preview.sample.length > 0 && (
              <Card flush title={t('sample')}>
                <ComponentTable components={preview.sample} />
              </Card>
            )}
          </>
        )}
        <div className="sticky bottom-0 space-y-3 border-t bg-surface py-4">
          <FailureNote failure={failure} />
          <div className="flex items-center gap-2">
            <p role="status" className="mr-auto flex min-w-0 items-center gap-2">
              {isReading || pending ? (
                <>
                  <LoaderCircle className="size-4 shrink-0 animate-spin" />
                  {percent < 100 ? common('uploading', { name: file.name, percent }) : t('reading')}
                </>
              ) : (
                preview &&
                `${FORMATS[preview.format].name} · ${t('counts', { components: preview.components, hosts: preview.hosts })}`
              )}
            </p>
            <Button onClick={onClose} disabled={pending}>
              {common('cancel')}
            </Button>
            <Button
              variant="primary"
              disabled={isReading || pending || !preview || preview.problem !== null}
              onClick={save}
            >
              {t(replaces ? 'replace' : 'import')}
            </Button>
          </div>
        </div>
      </div>
    </Dialog>
  )
}

function ColumnMapping({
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

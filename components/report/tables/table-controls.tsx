'use client'

import { Columns3, Download, Table2 } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button, buttonStyle, IconButton } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Dialog, RemoveButton } from '@/components/ui/dialog'
import { Select } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { type Outcome, sendJson } from '@/components/ui/outcome'
import { useAction, useChange } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import { DETAIL, FIELDS, findGrain } from '@/lib/report/tables/fields'
import type { RegulatorTable } from '@/lib/report/tables/tables'

const fileUrl = (id: string): string => `/api/v1/tables/${id}/file`

function download(id: string): void {
  Object.assign(document.createElement('a'), { href: fileUrl(id), download: '' }).click()
}

/** `details` are the headings of the inventories' further columns. */
export function TableControls({
  noticeId,
  tables,
  details,
  mayChange,
}: {
  noticeId: string
  tables: RegulatorTable[]
  details: string[]
  mayChange: boolean
}): ReactNode {
  const t = useTranslations('tables')
  const change = useChange()
  const { pending, failure, run } = useAction()
  const [open, setOpen] = useState<RegulatorTable | null>(null)
  const add = ([file]: File[]): void => {
    if (!file) return
    run(
      () => change<RegulatorTable>(`/notices/${noticeId}/tables`, file),
      // Rows that were there already need a look, also under a known mapping.
      (table) =>
        table.mapped && table.sheets.every(({ keptRows }) => keptRows <= 1)
          ? download(table.id)
          : setOpen(table),
    )
  }
  return (
    <>
      {mayChange && (
        <FileButton
          size="small"
          label={t('add')}
          icon={<Table2 />}
          accept=".xlsx"
          multiple={false}
          disabled={pending}
          onFiles={add}
        />
      )}
      {tables.map((table) => (
        <span key={table.id} className="flex min-w-0 items-center gap-1">
          {table.mapped ? (
            <a href={fileUrl(table.id)} className={buttonStyle({}, 'min-w-0 max-w-64 shrink')}>
              <Download />
              <span className="truncate">{table.fileName}</span>
            </a>
          ) : (
            <span className="max-w-64 truncate text-muted">{table.fileName}</span>
          )}
          {mayChange && (
            <IconButton label={t('columns', { name: table.fileName })} onClick={() => setOpen(table)}>
              <Columns3 />
            </IconButton>
          )}
        </span>
      ))}
      {failure && (
        <div className="basis-full">
          <FailureNote failure={failure} />
        </div>
      )}
      {open && (
        <Dialog title={t('columns', { name: open.fileName })} onClose={() => setOpen(null)} className="w-3xl">
          <MappingForm table={open} details={details} onDone={() => setOpen(null)} />
        </Dialog>
      )}
    </>
  )
}

function MappingForm({
  table,
  details,
  onDone,
}: {
  table: RegulatorTable
  details: string[]
  onDone: () => void
}): ReactNode {
  const t = useTranslations('tables')
  const [say, router] = [usePhrase(), useRouter()]
  const { pending, failure, run } = useAction()
  const [mapping, setMapping] = useState(table.sheets.map(({ columns }) => columns.map(({ field }) => field)))
  const mappedDetails = mapping
    .flat()
    .flatMap((field) => (field?.startsWith(DETAIL) ? field.slice(DETAIL.length) : []))
  const options = [
    ['', t('leave')],
    ...Object.entries(FIELDS)
      .map(([field, [label]]) => [field, say(label)])
      .sort(([, a = ''], [, b = '']) => a.localeCompare(b, 'zh')),
    ...[...new Set([...details, ...mappedDetails])].map((name) => [DETAIL + name, t('detail', { name })]),
  ]
  const send = async (path: string, body: unknown, method: string): Promise<Outcome> => {
    const outcome = await sendJson(`/api/v1/tables/${table.id}${path}`, body, method)
    if (outcome.ok) {
      router.refresh()
      onDone()
    }
    return outcome
  }
  return (
    <div className="space-y-4">
      {table.sheets.map(({ name, columns, keptRows }, sheet) => {
        const fields = mapping[sheet] ?? []
        const grain = findGrain(fields).map((each) => t(`grain.${each}`))
        return (
          <fieldset key={name} className="min-w-0 space-y-2">
            <legend className="font-medium">
              {name}{' '}
              <span className="ml-2 font-normal text-muted">
                {t('rows', { grain: grain.join(' × ') || t('grain.notice') })}
              </span>
            </legend>
            {keptRows > 0 && <Callout tone="warning">{t('kept', { count: keptRows })}</Callout>}
            <div className="grid gap-x-6 gap-y-1.5 sm:grid-cols-2">
              {columns.map(({ heading }, at) => (
                // biome-ignore lint/suspicious/noArrayIndexKey: headings may repeat, and columns never move
                <div key={at} className="grid grid-cols-[2fr_3fr] items-center gap-2">
                  <span aria-hidden className="wrap-anywhere line-clamp-2" title={heading}>
                    {heading}
                  </span>
                  <Select
                    aria-label={heading}
                    value={fields[at] ?? ''}
                    onChange={({ target }) =>
                      setMapping(mapping.with(sheet, fields.with(at, target.value || null)))
                    }
                  >
                    {options.map(([value, label]) => (
                      <option key={value} value={value}>
                        {label}
                      </option>
                    ))}
                  </Select>
                </div>
              ))}
            </div>
          </fieldset>
        )
      })}
      <p className="text-muted">{t('hint')}</p>
      <FailureNote failure={failure} />
      <div className="flex items-center justify-between gap-2">
        <Button
          variant="primary"
          busy={pending}
          onClick={() =>
            run(
              () => send('/mapping', { mapping }, 'PUT'),
              () => download(table.id),
            )
          }
        >
          {t('save')}
        </Button>
        <RemoveButton effect={t('removeEffect')} action={() => send('', {}, 'DELETE')} />
      </div>
    </div>
  )
}

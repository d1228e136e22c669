'use client'

import { Upload } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Dialog } from '@/components/ui/dialog'
import { FileButton } from '@/components/ui/file-button'
import { DownloadLink } from '@/components/ui/link'
import { Bullets } from '@/components/ui/lists'
import { upload } from '@/components/ui/outcome'
import { Pager } from '@/components/ui/pager'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import type { Finding } from '@/lib/base/finding'
import { andMore } from '@/lib/base/problems'
import type { Criticality } from '@/lib/evidence/model/component'
import type { SheetPreview } from '@/lib/triage/cases/exchange'
import type { HostStatus } from '@/lib/triage/rules/case'
import type { RowChange, SheetResult } from '@/lib/triage/rules/exchange/sheet-in'

/** The table as files: out to its owners and back, and as OpenVEX. For a wrapping row. */
export function HostFiles({ editable }: { editable: boolean }): ReactNode {
  const t = useTranslations('comparison')
  const base = `/api/v1/runs/${useRunActions().runId}`
  const language = useLocale()
  const router = useRouter()
  const { pending, failure, run } = useAction()
  const [result, setResult] = useState<SheetResult | null>(null)
  const [asked, setAsked] = useState<{ file: File; preview: SheetPreview } | null>(null)

  function preview([file]: File[]): void {
    if (!file) return
    setResult(null)
    setAsked(null)
    run(
      () => upload<SheetPreview>(`${base}/hosts/sheet/preview?late=true`, file),
      (value) => setAsked({ file, preview: value }),
    )
  }

  return (
    <>
      <DownloadLink
        href={`${base}/hosts/sheet?lang=${language}`}
        download
        size="small"
        className="md:ml-auto"
      >
        {t('exportSheet')}
      </DownloadLink>
      {editable && (
        <FileButton
          size="small"
          label={t('importSheet')}
          icon={<Upload />}
          accept=".xlsx,.csv"
          multiple={false}
          disabled={pending}
          onFiles={preview}
        />
      )}
      <DownloadLink href={`${base}/openvex`} download size="small">
        OpenVEX
      </DownloadLink>
      {asked && (
        <ConfirmSheet
          {...asked}
          url={`${base}/hosts/sheet?late=true&basis=${asked.preview.basis}`}
          onAgain={() => preview([asked.file])}
          onClose={() => setAsked(null)}
          onTaken={(value) => {
            setAsked(null)
            setResult(value)
            router.refresh()
          }}
        />
      )}
      {(failure || result) && (
        <div className="order-last w-full">
          <FailureNote failure={failure} />
          {result && (
            <Callout tone={result.problems.length > 0 ? 'warning' : 'good'}>
              {t('sheetTaken', { ...result, problems: result.problems.length + (result.unlisted ?? 0) })}
              <SheetProblems {...result} className="max-h-40" />
            </Callout>
          )}
        </div>
      )}
    </>
  )
}

function ConfirmSheet({
  file,
  preview,
  url,
  onAgain,
  onClose,
  onTaken,
}: {
  file: File
  preview: SheetPreview
  url: string
  onAgain(): void
  onClose(): void
  onTaken(result: SheetResult): void
}): ReactNode {
  const t = useTranslations()
  const { pending, failure, run } = useAction()
  const count = preview.changes.length
  return (
    <Dialog
      title={t('comparison.sheet.title', { file: file.name })}
      onClose={onClose}
      className="wrap-break-word w-3xl"
    >
      <div className="space-y-3">
        <SheetChanges preview={preview} />
        <FailureNote failure={failure} />
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>{t('common.cancel')}</Button>
          {failure ? (
            <Button variant="primary" onClick={onAgain}>
              {t('comparison.sheet.again')}
            </Button>
          ) : (
            <Button
              variant="primary"
              busy={pending}
              disabled={count === 0}
              onClick={() => run(() => upload<SheetResult>(url, file), onTaken)}
            >
              {t('comparison.sheet.confirm', { count })}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  )
}

const PAGE_SIZE = 100

function SheetProblems({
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
function SheetChanges({ preview }: { preview: SheetPreview }): ReactNode {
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

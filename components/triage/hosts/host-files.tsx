'use client'

import { Upload } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Dialog } from '@/components/ui/dialog'
import { FileButton } from '@/components/ui/file-button'
import { DownloadLink } from '@/components/ui/link'
import { upload } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import type { SheetPreview } from '@/lib/triage/cases/exchange'
import type { SheetResult } from '@/lib/triage/rules/exchange/sheet-in'
import { SheetChanges, SheetProblems } from './sheet-preview'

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

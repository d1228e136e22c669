'use client'

import { Download, Upload } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Button, buttonStyle } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Dialog } from '@/components/ui/dialog'
import { FileButton } from '@/components/ui/file-button'
import { ScrollBox } from '@/components/ui/scroll-box'
import { upload } from '@/components/ui/upload'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import { andMore } from '@/lib/base/problems'
import type { SheetPreview } from '@/lib/triage/cases/exchange'
import type { SheetResult } from '@/lib/triage/rules/exchange/sheet-in'
import { SheetChanges } from './sheet-preview'

/** The table as files: out to its owners and back, and as OpenVEX. For a wrapping row. */
export function HostFiles({ editable }: { editable: boolean }): ReactNode {
  const t = useTranslations('comparison')
  const say = usePhrase()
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
      () => upload<SheetPreview>(`${base}/hosts/sheet/preview?late=true`, file, () => {}),
      (value) => setAsked({ file, preview: value }),
    )
  }

  return (
    <>
      <a
        href={`${base}/hosts/sheet?lang=${language}`}
        download
        className={buttonStyle({ size: 'small' }, 'md:ml-auto')}
      >
        <Download />
        {t('exportSheet')}
      </a>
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
      <a href={`${base}/openvex`} download className={buttonStyle({ size: 'small' })}>
        <Download />
        OpenVEX
      </a>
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
              <ScrollBox className="max-h-40">
                <ul className="list-disc pl-5">
                  {result.problems.map((problem) => (
                    <li key={problem.en}>{say(problem)}</li>
                  ))}
                  {result.unlisted && <li>{say(andMore(result.unlisted))}</li>}
                </ul>
              </ScrollBox>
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
              onClick={() => run(() => upload<SheetResult>(url, file, () => {}), onTaken)}
            >
              {t('comparison.sheet.confirm', { count })}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  )
}

'use client'

import { BookOpen, Text } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { DownloadLink } from '@/components/ui/link'
import { type Outcome, outcomeOfReply } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'

/** The wording, or on request the real pages. They take LibreOffice some seconds, so they are not the default. */
export function EditionPages({
  fileUrl,
  pdfUrl,
  hint,
  children,
}: {
  fileUrl: string
  pdfUrl: string | null
  /** Stands in for the PDF's buttons. */
  hint: string | null
  children: ReactNode
}): ReactNode {
  const t = useTranslations('editions')
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const [pages, setPages] = useState<string | null>(null)
  useEffect(() => (pages ? () => URL.revokeObjectURL(pages) : undefined), [pages])

  async function fetchPages(url: string): Promise<Outcome<string>> {
    const reply = await fetch(url)
    if (!reply.ok) return outcomeOfReply(reply.status, await reply.json())
    return { ok: true, value: URL.createObjectURL(await reply.blob()) }
  }

  return (
    <div className="min-w-0 space-y-3">
      <div className="flex flex-wrap items-center gap-2">
        <DownloadLink href={fileUrl} size="small">
          {t('docx')}
        </DownloadLink>
        {pdfUrl ? (
          <>
            <DownloadLink href={pdfUrl} size="small">
              {t('pdf')}
            </DownloadLink>
            <Button
              size="small"
              className="ml-auto"
              busy={pending}
              disabled={!hydrated}
              onClick={() => (pages ? setPages(null) : run(() => fetchPages(pdfUrl), setPages))}
            >
              {pages ? <Text /> : <BookOpen />}
              {t(pages ? 'showText' : 'showPages')}
            </Button>
          </>
        ) : (
          <span className="text-muted text-xs">{hint}</span>
        )}
      </div>
      <FailureNote failure={failure} />
      {pages ? (
        <iframe title={t('showPages')} src={pages} className="h-[85dvh] w-full rounded-lg border" />
      ) : (
        children
      )}
    </div>
  )
}

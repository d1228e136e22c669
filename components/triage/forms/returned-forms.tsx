'use client'

import { Upload } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { FileButton } from '@/components/ui/file-button'
import { upload } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import type { BatchFile } from '@/lib/triage/forms/import-batch'
import { FormRow, STATE_TONES } from './form-row'

type Reply = { files: BatchFile[] }

/** What needs the analyst comes first. */
const STATES = ['held', 'refused', 'ready', 'imported', 'unchanged'] as const

/** A button for a wrapping row, and under the row what the dropped files change. */
export function ReturnedForms({ noticeId }: { noticeId: string }): ReactNode {
  const t = useTranslations('replyForms')
  const router = useRouter()
  const { pending, failure, run } = useAction()
  const [batch, setBatch] = useState<{ dropped: File[]; files: BatchFile[] | null } | null>(null)
  const url = `/api/v1/notices/${noticeId}/forms`
  const files = batch?.files ?? []
  const count = (state: BatchFile['state']): number => files.filter((file) => file.state === state).length
  const isDragging = useDroppedFiles(preview)

  function preview(more: File[]): void {
    if (more.length === 0 || pending) return
    // Forms come from a chat group a few at a time, so those that wait to be imported stay.
    const waiting = count('ready') > 0 ? (batch?.dropped ?? []) : []
    const isAgain = (file: File): boolean =>
      more.some(
        ({ name, size, lastModified }) =>
          name === file.name && size === file.size && lastModified === file.lastModified,
      )
    const dropped = [...waiting.filter((file) => !isAgain(file)), ...more]
    setBatch({ dropped, files: null })
    run(
      () => upload<Reply>(`${url}/preview`, dropped),
      (reply) => setBatch({ dropped, ...reply }),
    )
  }

  function store(query: Record<string, string> = {}): void {
    const dropped = batch?.dropped ?? []
    run(
      () => upload<Reply>(`${url}?${new URLSearchParams(query)}`, dropped),
      (reply) => {
        const updated = (file: BatchFile): BatchFile =>
          (file.state !== 'imported' && reply.files.find(({ position }) => position === file.position)) ||
          file
        setBatch({ dropped, files: files.map(updated) })
        router.refresh()
      },
    )
  }

  return (
    <>
      <span title={t('chooseHint')} className="contents">
        <FileButton size="small" label={t('choose')} icon={<Upload />} disabled={pending} onFiles={preview} />
      </span>
      {isDragging && (
        <p className="pointer-events-none fixed inset-3 z-50 grid place-items-center rounded-lg border-2 border-accent border-dashed bg-surface/85 font-semibold text-accent text-lg">
          {t('dropHere')}
        </p>
      )}
      {batch && (
        <Card
          title={t('title')}
          className="order-last w-full"
          flush
          actions={
            <>
              {count('ready') > 0 && (
                <Button size="small" variant="primary" busy={pending} onClick={() => store()}>
                  {t('apply', { count: count('ready') })}
                </Button>
              )}
              <Button size="small" variant="ghost" disabled={pending} onClick={() => setBatch(null)}>
                {t('close')}
              </Button>
            </>
          }
        >
          <div className="space-y-2 px-4 py-2.5">
            <FailureNote failure={failure} />
            {!batch.files && !failure && <Callout>{t('reading')}</Callout>}
            <p role="status" className="flex flex-wrap items-center gap-2 text-muted empty:hidden">
              {STATES.filter(count).map((state) => (
                <Badge key={state} tone={STATE_TONES[state]}>
                  {t(`states.${state}`)} {count(state)}
                </Badge>
              ))}
              {count('ready') > 0 && t('nothingStored')}
            </p>
          </div>
          <ul className="divide-y border-t empty:hidden">
            {STATES.flatMap((state) => files.filter((file) => file.state === state)).map((file) => (
              <FormRow
                key={file.position}
                file={file}
                busy={pending}
                onChoose={(reason) => store({ only: String(file.position), ...(reason && { reason }) })}
              />
            ))}
          </ul>
        </Card>
      )}
    </>
  )
}

/** Files that are dropped anywhere on the page, unless a dialog is open. Returns whether some are over it. */
function useDroppedFiles(onFiles: (files: File[]) => void): boolean {
  const [isDragging, setDragging] = useState(false)
  const take = useEffectEvent(onFiles)
  useEffect(() => {
    function drag(event: DragEvent): void {
      const isTaken = event.defaultPrevented || document.querySelector('dialog[open]') !== null
      const isOurs = !isTaken && event.dataTransfer?.types.includes('Files') === true
      setDragging(isOurs && event.type === 'dragover')
      if (!isOurs) return
      event.preventDefault()
      if (event.type === 'drop') take([...(event.dataTransfer?.files ?? [])])
    }
    const listening = new AbortController()
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, drag, listening)
    return () => listening.abort()
  }, [])
  return isDragging
}

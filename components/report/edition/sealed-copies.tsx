'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { RemoveButton } from '@/components/ui/dialog'
import { FileButton } from '@/components/ui/file-button'
import type { Outcome } from '@/components/ui/outcome'
import { useAction, useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { formatBytes, LIMITS } from '@/lib/base/limits'
import type { SealedCopyLink } from '@/lib/report/editions/sealed-copies'

export function SealedCopies({
  editionId,
  copies,
  remove,
}: {
  editionId: string
  copies: SealedCopyLink[]
  /** `null` for someone who may only read. */
  remove: ((id: string) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('editions.sealed')
  const clock = useClock()
  const change = useChange()
  const { pending, failure, run } = useAction()
  async function add(files: File[]): Promise<Outcome> {
    const outcomes: Outcome[] = []
    for (const file of files) outcomes.push(await change(`/editions/${editionId}/sealed-copies`, file))
    return outcomes.find(({ ok }) => !ok) ?? { ok: true, value: undefined }
  }
  if (!remove && copies.length === 0) return null
  return (
    <Card title={t('title')}>
      {copies.length === 0 && (
        <p className="text-muted">{t('hint', { limit: formatBytes(LIMITS.uploadBytes) })}</p>
      )}
      {copies.map(({ id, url, fileName, size, uploadedByName, createdAt }) => (
        <div key={id} className="flex items-center gap-2">
          <div className="min-w-0 flex-1">
            <a href={url} className="wrap-anywhere text-accent hover:underline">
              {fileName}
            </a>
            <p className="text-muted text-xs">
              {[formatBytes(size), uploadedByName, clock.moment(createdAt)].join(' · ')}
            </p>
          </div>
          {remove && <RemoveButton effect={t('removeEffect')} action={() => remove(id)} />}
        </div>
      ))}
      <FailureNote failure={failure} />
      {remove && (
        <FileButton
          size="small"
          label={t('add')}
          accept=".pdf,.ofd,.jpg,.jpeg,.png,.tif,.tiff"
          disabled={pending}
          onFiles={(files) => run(() => add(files))}
        />
      )}
    </Card>
  )
}

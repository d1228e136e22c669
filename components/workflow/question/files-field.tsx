import { X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { IconButton } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import type { Labelling } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { type Failure, upload } from '@/components/ui/outcome'
import { formatBytes } from '@/lib/base/limits'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'

/** Files go up as they are chosen, so that a draft can keep them across a reload. */
export function FilesField({
  label,
  hint,
  note,
  uploadUrl,
  files,
  onChange,
  onUploading,
}: Labelling & {
  /** `null` where no file can be taken. */
  uploadUrl: string | null
  files: AttachmentLink[]
  onChange: (files: AttachmentLink[]) => void
  onUploading: (under: boolean) => void
}): ReactNode {
  const t = useTranslations()
  const [progress, setProgress] = useState<{ name: string; percent: number } | null>(null)
  const [failures, setFailures] = useState<[name: string, Failure][]>([])

  async function send(chosen: File[]): Promise<void> {
    if (uploadUrl === null) return
    const all = [...files]
    setFailures([])
    onUploading(true)
    for (const file of chosen) {
      const outcome = await upload<AttachmentLink>(uploadUrl, file, (percent) =>
        setProgress({ name: file.name, percent }),
      )
      if (outcome.ok) all.push(outcome.value)
      else setFailures((before) => [...before, [file.name, outcome]])
      onChange([...all])
    }
    setProgress(null)
    onUploading(false)
  }

  return (
    <fieldset className="min-w-0 space-y-1.5" disabled={progress !== null}>
      <legend className="mb-1 font-medium">
        {label} <span className="ml-1 font-normal text-muted text-xs">{note}</span>
      </legend>
      {files.map(({ id, fileName, size, url }) => (
        <p key={id} className="flex items-center gap-2">
          <a href={url} className="truncate [&[href]]:text-accent [&[href]]:hover:underline">
            {fileName}
          </a>
          <span className="shrink-0 text-muted text-xs">{formatBytes(size)}</span>
          <IconButton
            label={t('question.detach', { name: fileName })}
            onClick={() => onChange(files.filter((file) => file.id !== id))}
          >
            <X />
          </IconButton>
        </p>
      ))}
      <FileButton size="small" label={t('question.attach')} disabled={uploadUrl === null} onFiles={send} />
      {progress && (
        <p role="status" className="text-muted">
          {t('common.uploading', progress)}
        </p>
      )}
      {failures.map(([name, failure]) => (
        <FailureNote key={name} about={name} failure={failure} />
      ))}
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </fieldset>
  )
}

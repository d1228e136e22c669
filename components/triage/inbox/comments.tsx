import { Paperclip } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { TextareaField } from '@/components/ui/field'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useDraft } from '@/components/ui/use-draft'
import { FilesField } from '@/components/workflow/question/files-field'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { Thread } from '@/lib/triage/inbox/threads'

export function CommentList({ comments }: Pick<Thread, 'comments'>): ReactNode {
  const clock = useClock()
  return comments.map(({ id, by, at, text, files }) => (
    <div key={id} className="wrap-anywhere rounded-md bg-subtle px-3 py-2">
      <p className="text-muted text-xs">
        {by} · {clock.moment(at)}
      </p>
      <ScrollBox className="max-h-48 whitespace-pre-wrap">{text}</ScrollBox>
      {files.map((file) => (
        <a
          key={file.id}
          href={file.url}
          className="flex w-fit items-center gap-1 text-accent hover:underline"
        >
          <Paperclip className="size-3.5 shrink-0" />
          {file.fileName}
        </a>
      ))}
    </div>
  ))
}

export function CommentForm({ thread }: { thread: Thread }): ReactNode {
  const t = useTranslations('inbox')
  const change = useChange()
  const attached = useDraft<AttachmentLink[]>(`comment.${thread.id}.files`)
  const files = attached.value ?? []
  const [uploading, setUploading] = useState(false)
  const attachmentIds = files.map(({ id }) => id)
  return (
    <fieldset disabled={uploading} className="min-w-0">
      <ActionForm
        draft={`comment.${thread.id}`}
        submit={t('addComment')}
        action={({ text }) =>
          attached.save(() => change(`/questions/${thread.id}/comments`, { text, attachmentIds }))
        }
      >
        <TextareaField
          label={t('comment')}
          hint={t('commentHint')}
          name="text"
          required={files.length === 0}
        />
        <FilesField
          label={t('evidence')}
          uploadUrl={`/api/v1/runs/${thread.runId}/attachments`}
          files={files}
          onChange={(all) => attached.update(() => (all.length > 0 ? all : null))}
          onUploading={setUploading}
        />
      </ActionForm>
    </fieldset>
  )
}

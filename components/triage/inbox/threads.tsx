'use client'

import { Link2, MessageSquare, Paperclip, UserRound } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { createContext, type ReactNode, use, useState } from 'react'
import { DeliveryLine } from '@/components/admin/notifications/delivery-line'
import { ActionForm } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { DialogButton } from '@/components/ui/dialog'
import { TextareaField, TextField } from '@/components/ui/field'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import { useDraft } from '@/components/ui/use-draft'
import { FilesField } from '@/components/workflow/question/files-field'
import { usePhrase } from '@/i18n/use-phrase'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'
import type { Thread } from '@/lib/triage/inbox/threads'
import { AssigneeField } from './assignee-field'
import { Links } from './links'
import { RemindButton } from './remind-button'

interface Loaded {
  threads: Thread[]
  choices: AssigneeChoice[]
}

const ThreadsContext = createContext<Loaded>({ threads: [], choices: [] })

export function Threads({ children, ...loaded }: Loaded & { children: ReactNode }): ReactNode {
  return <ThreadsContext value={loaded}>{children}</ThreadsContext>
}

/** Nothing where the page has loaded no threads, or for a settled question without comments. */
export function ThreadOf({ questionId, className }: { questionId: string; className?: string }): ReactNode {
  const { threads, choices } = use(ThreadsContext)
  const thread = threads.find(({ id }) => id === questionId)
  if (!thread || (!thread.open && thread.comments.length === 0)) return null
  return (
    <div className={className}>
      <ThreadBar thread={thread} choices={choices} />
    </div>
  )
}

const QUIET = { size: 'small', variant: 'ghost' } as const

/** Whose a question is and when it is due, with what can be done about it short of answering. */
function ThreadBar({ thread, choices }: { thread: Thread; choices: AssigneeChoice[] }): ReactNode {
  const t = useTranslations('inbox')
  const say = usePhrase()
  const clock = useClock()
  const { id, open, assigneeName, dueAt, overdue, may, comments, links } = thread
  const deliveries = open ? thread.deliveries : []
  const untroubled = deliveries.filter(({ error }) => !error)
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-center gap-y-1.5 max-sm:[&>button>svg]:hidden sm:gap-x-1">
        {open && (
          <p className="mr-auto flex flex-wrap items-center gap-x-1.5 text-muted text-xs max-sm:w-full">
            <span>
              {assigneeName ? t('for', { name: say(assigneeName) }) : t('unassigned')}
              {dueAt && ` · ${t('dueAt', { time: clock.moment(dueAt) })}`}
            </span>
            {overdue && <Badge tone="danger">{t('overdue')}</Badge>}
          </p>
        )}
        {may.assign && (
          <DialogButton {...QUIET} icon={<UserRound />} label={t('assign')}>
            <AssignForm thread={thread} choices={choices} />
          </DialogButton>
        )}
        {may.comment && (
          <DialogButton {...QUIET} icon={<MessageSquare />} label={t('comment')}>
            <CommentForm thread={thread} />
          </DialogButton>
        )}
        {(may.link || (may.comment && links.length > 0)) && (
          <DialogButton
            {...QUIET}
            icon={<Link2 />}
            label={links.length > 0 ? `${t('link')} (${links.length})` : t('link')}
            title={t('links.title')}
          >
            <Links thread={thread} />
          </DialogButton>
        )}
        {may.remind && <RemindButton variant="ghost" label={t('remind')} path={`/questions/${id}/remind`} />}
      </div>
      <CommentList comments={comments} />
      {deliveries
        .filter(({ error }) => error)
        .map((delivery) => (
          <div key={delivery.id} className="rounded-md border border-danger/25 bg-danger/5 px-3 py-2">
            <DeliveryLine delivery={delivery} mayRetry={may.comment} />
          </div>
        ))}
      {untroubled.length > 0 && (
        <details>
          <summary className="w-fit text-accent text-xs">
            {t('messages', { count: untroubled.length })}
          </summary>
          <div className="mt-1.5 space-y-1.5">
            {untroubled.map((delivery) => (
              <DeliveryLine key={delivery.id} delivery={delivery} mayRetry={false} />
            ))}
          </div>
        </details>
      )}
    </div>
  )
}

function AssignForm({ thread, choices }: { thread: Thread; choices: AssigneeChoice[] }): ReactNode {
  const t = useTranslations()
  const change = useChange()
  const clock = useClock()
  // Only what was changed here is sent, so that someone else's change of the other stands.
  const [shown] = useState({
    assignee: thread.assignee ?? '',
    due: thread.dueAt ? clock.moment(thread.dueAt).replace(' ', 'T') : '',
  })
  return (
    <ActionForm
      action={({ assignee, due }) =>
        change(`/questions/${thread.id}/assignment`, {
          ...(assignee !== shown.assignee && { assignee: assignee || null }),
          ...(due !== shown.due && { due: due || null }),
        })
      }
    >
      <AssigneeField
        label={t('inbox.assignee')}
        name="assignee"
        hint={thread.links.length > 0 ? t('inbox.assigneeHint') : undefined}
        nobody={t('inbox.unassigned')}
        current={shown.assignee || null}
        choices={choices}
      />
      <TextField
        label={t('inbox.due')}
        hint={t(thread.unit ? 'inbox.unitDueHint' : 'inbox.dueHint')}
        name="due"
        type="datetime-local"
        defaultValue={shown.due}
      />
    </ActionForm>
  )
}

function CommentList({ comments }: Pick<Thread, 'comments'>): ReactNode {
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

function CommentForm({ thread }: { thread: Thread }): ReactNode {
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

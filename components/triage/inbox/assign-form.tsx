import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { TextField } from '@/components/ui/field'
import { useChange } from '@/components/ui/use-action'
import { useClock } from '@/components/ui/use-clock'
import type { AssigneeChoice } from '@/lib/platform/accounts/assignees'
import type { Thread } from '@/lib/triage/inbox/threads'
import { AssigneeField } from './assignee-field'

export function AssignForm({ thread, choices }: { thread: Thread; choices: AssigneeChoice[] }): ReactNode {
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
        nobody={t('inbox.unassigned')}
        current={shown.assignee || null}
        choices={choices}
      />
      <TextField
        label={t('inbox.due')}
        hint={t('inbox.dueHint')}
        name="due"
        type="datetime-local"
        defaultValue={shown.due}
      />
    </ActionForm>
  )
}

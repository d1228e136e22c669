import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { TurnView } from '@/lib/assistant/conversation/view'
import { hasCode } from '@/lib/base/errors'
import { parseExactJson } from '@/lib/base/json'
import { Button } from '../ui/button'
import { FailureNote } from '../ui/callout'
import { useAction } from '../ui/use-action'
import { CODE, Working } from './turn'
import type { Chat } from './use-conversation'

/** What can be done about the last turn. */
export function TurnControls({
  turn: { number, status, error },
  chat,
}: {
  turn: TurnView
  chat: Chat
}): ReactNode {
  const t = useTranslations('assistant')
  const { pending, failure, run } = useAction()
  const call = chat.view?.openCall
  if (status === 'done') return null
  if (status === 'running')
    return <Working label={chat.failure ? t('reconnecting') : (call?.name ?? t('working'))} />
  if (status === 'waiting' && call) {
    const title = t('confirm', { tool: call.name })
    return (
      <section aria-label={title} className="space-y-2 rounded-lg border border-warning bg-surface p-3">
        <h3 className="font-semibold">{title}</h3>
        <p className="text-muted">{t('confirmHint')}</p>
        <pre className={CODE}>{JSON.stringify(parseExactJson(call.argumentsText || '{}'), null, 2)}</pre>
        <FailureNote failure={failure} />
        <div className="flex justify-end gap-2">
          {[false, true].map((allow) => (
            <Button
              key={String(allow)}
              size="small"
              variant={allow ? 'primary' : 'default'}
              disabled={pending}
              // The second click of a double click must not allow the next call.
              onClick={({ detail }) =>
                detail < 2 && run(() => chat.startTurn({ confirm: { turn: number, allow } }))
              }
            >
              {t(allow ? 'allow' : 'decline')}
            </Button>
          ))}
        </div>
      </section>
    )
  }
  return (
    <>
      <FailureNote failure={failure} />
      <Button size="small" busy={pending} onClick={() => run(() => chat.startTurn({ retry: true }))}>
        {t(!error || hasCode(error, 'too-many-steps', 'reply-cut-off') ? 'goOn' : 'retry')}
      </Button>
    </>
  )
}

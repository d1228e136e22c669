'use client'

import { Plus } from 'lucide-react'
import { useSearchParams } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import { Button } from '../ui/button'
import { CARD } from '../ui/card'
import { ConfirmButton } from '../ui/dialog'
import { ButtonLink } from '../ui/link'
import { type Outcome, sendJson } from '../ui/outcome'
import { useClock } from '../ui/use-clock'
import { type AssistantSetup, ChatView } from './chat-view'
import { conversationUrl, useConversation, useConversationList } from './use-conversation'

const addressOf = (id: string | null): string => (id ? `/assistant?conversation=${id}` : '/assistant')

export function AssistantPage({ setup }: { setup: AssistantSetup }): ReactNode {
  const t = useTranslations('assistant')
  const clock = useClock()
  const id = useSearchParams().get('conversation')
  const [created, setCreated] = useState<string | null>(null)
  const chat = useConversation(id, null, (newId) => {
    setCreated(newId)
    history.replaceState(null, '', addressOf(newId))
  })
  const list = useConversationList(null, chat)

  function open(next: string | null): void {
    setCreated(null)
    history.pushState(null, '', addressOf(next))
  }

  async function remove(doomed: string): Promise<Outcome> {
    const outcome = await sendJson(conversationUrl(doomed), {}, 'DELETE')
    if (outcome.ok) open(null)
    return outcome
  }

  return (
    <main id="content" className="relative min-h-[32rem] flex-1">
      <div className="mx-auto flex max-w-6xl gap-5 p-4 max-md:flex-col md:absolute md:inset-0">
        <nav aria-label={t('conversations')} className="flex shrink-0 flex-col gap-3 md:w-64">
          <h1 className={PAGE_TITLE}>{t('title')}</h1>
          <Button onClick={() => open(null)}>
            <Plus />
            {t('new')}
          </Button>
          {list?.length === 0 && <p className="text-muted">{t('none')}</p>}
          <ul className="min-h-0 overflow-y-auto max-md:max-h-36">
            {list?.map((each) => (
              <li key={each.id}>
                <button
                  type="button"
                  aria-current={each.id === id || undefined}
                  onClick={() => open(each.id)}
                  className="w-full rounded-md px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-subtle aria-[current]:bg-accent/8"
                >
                  <span className="block truncate">{each.title}</span>
                  <span className="text-muted text-xs">{clock.moment(each.updatedAt)}</span>
                </button>
              </li>
            ))}
          </ul>
        </nav>
        <div className={`${CARD} flex min-w-0 flex-col max-md:h-[80dvh] md:flex-1`}>
          {id && chat.view?.title && (
            <div className="flex items-center gap-2 border-b px-3 py-1.5">
              <h2 className="mr-auto truncate font-semibold">{chat.view.title}</h2>
              <ConfirmButton
                size="small"
                variant="ghost"
                label={t('delete')}
                effect={t('deleteEffect')}
                action={() => remove(id)}
              />
            </div>
          )}
          <ChatView
            // What is typed and attached stays when a new conversation gets its id, and only then.
            key={id === created ? null : id}
            chat={chat}
            setup={setup}
            hint={t('welcomeHint')}
            draftKey="message"
            canvasControl={({ workflowId }) => (
              <ButtonLink
                href={`/workflows/${encodeURIComponent(workflowId)}?conversation=${id}`}
                variant="ghost"
                size="small"
                className="mr-auto"
              >
                {t('proposal.show')}
              </ButtonLink>
            )}
          />
        </div>
      </div>
    </main>
  )
}

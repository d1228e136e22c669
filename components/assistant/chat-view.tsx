import { MessageSquare, Plug } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { EmptyState } from '@/components/ui/card'
import { usePhrase } from '@/i18n/use-phrase'
import type { ProposalView } from '@/lib/assistant/conversation/view'
import { FailureNote } from '../ui/callout'
import { ButtonLink, Link } from '../ui/link'
import { Composer } from './composer'
import { ProposalCard } from './proposal-card'
import { Turn, TurnControls } from './turn'
import type { Chat } from './use-conversation'

export interface AssistantSetup {
  hasModel: boolean
  isAdmin: boolean
}

export function ChatView({
  chat,
  setup,
  hint,
  draftKey,
  canvasControl,
}: {
  chat: Chat
  setup: AssistantSetup
  hint: string
  /** Under which the unsent message is kept. */
  draftKey: string
  canvasControl: (proposal: ProposalView) => ReactNode
}): ReactNode {
  const t = useTranslations('assistant')
  const say = usePhrase()
  const { turns = [], proposals = [], questions = [] } = chat.view ?? {}
  const hasModel = chat.view ? chat.view.context !== null : setup.hasModel
  return (
    <div className="flex min-h-0 flex-1 flex-col">
      {/* Reversed, so that it stays at the end as a reply grows, unless the person has scrolled up. */}
      <section
        aria-label={t('conversation')}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus.
        tabIndex={0}
        className="relative flex min-h-0 flex-1 flex-col-reverse overflow-y-auto -outline-offset-2"
      >
        <div className="mb-auto space-y-5 p-3">
          {turns.map((turn) => (
            <Turn key={turn.number} turn={turn}>
              {proposals
                .filter((proposal) => proposal.turn === turn.number)
                .map((proposal) => (
                  <ProposalCard
                    key={proposal.id}
                    proposal={proposal}
                    chat={chat}
                    canvasControl={canvasControl(proposal)}
                  />
                ))}
              {turn === turns.at(-1) && <TurnControls turn={turn} chat={chat} />}
            </Turn>
          ))}
          {questions.length > 0 && (
            <section aria-label={t('questions')} className="space-y-2">
              <h3 className="font-semibold">{t('questions')}</h3>
              {questions.map(({ url, prompt }) => (
                <Link key={url} href={url} className="block rounded-lg border bg-surface p-3 hover:bg-subtle">
                  <span className="block">{say(prompt)}</span>
                  <span className="font-medium text-accent">{t('answer')}</span>
                </Link>
              ))}
            </section>
          )}
          {!(chat.running && chat.failure?.code === 'unreachable') && <FailureNote failure={chat.failure} />}
          {!hasModel && <NoModel isAdmin={setup.isAdmin} />}
          {hasModel && turns.length === 0 && (chat.id === null || chat.view) && (
            <EmptyState icon={MessageSquare} title={t('welcome')} hint={hint} />
          )}
        </div>
      </section>
      {hasModel && <Composer chat={chat} draftKey={draftKey} />}
    </div>
  )
}

function NoModel({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const t = useTranslations('assistant')
  return (
    <EmptyState icon={Plug} title={t('noModel')} hint={t(isAdmin ? 'noModelAdmin' : 'noModelOthers')}>
      {isAdmin && (
        <ButtonLink href="/settings/models" variant="primary">
          {t('addModel')}
        </ButtonLink>
      )}
    </EmptyState>
  )
}

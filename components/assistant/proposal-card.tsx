import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useProblemWords } from '@/components/workflow/editor/problem-words'
import { DifferenceList } from '@/components/workflow/history/difference-list'
import { rowsOf } from '@/components/workflow/history/differences'
import { SeverityIcon } from '@/components/workflow/library/severity-icon'
import { usePhrase } from '@/i18n/use-phrase'
import type { ProposalView } from '@/lib/assistant/conversation/view'
import { Badge, type Tone } from '../ui/badge'
import { Button } from '../ui/button'
import { Callout, FailureNote } from '../ui/callout'
import { useAction } from '../ui/use-action'
import type { Chat } from './use-conversation'

const TONES: Record<ProposalView['status'], Tone> = {
  pending: 'warning',
  accepting: 'warning',
  accepted: 'good',
  rejected: 'neutral',
  outdated: 'neutral',
}

export function isOpen({ status }: ProposalView): boolean {
  return status === 'pending' || status === 'accepting'
}

export function ProposalCard({
  proposal,
  chat,
  canvasControl,
}: {
  proposal: ProposalView
  chat: Chat
  canvasControl: ReactNode
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { pending, failure, run } = useAction()
  const { id, name, status, diff, problems, nodes = [], hold, storedRevision } = proposal
  const rows = rowsOf(diff, nodes, useLocale())
  const words = useProblemWords(nodes)
  const title = t('assistant.proposal.title', { name: say(name) })
  // While the turn runs, the proposal may still grow.
  const disabled = pending || chat.running
  return (
    <section aria-label={title} className="space-y-2.5 rounded-lg border bg-surface p-3">
      <div className="flex flex-wrap items-center gap-2">
        <h3 className="mr-auto font-semibold">{title}</h3>
        <Badge tone={TONES[status]}>
          {t(`assistant.proposal.${status}`, { revision: String(storedRevision) })}
        </Badge>
      </div>
      <details open={isOpen(proposal)}>
        <summary className="text-muted">
          {t('assistant.proposal.changes', { count: rows.length + diff.nodes.moved.length })}
        </summary>
        <div className="mt-2 space-y-2.5">
          <DifferenceList rows={rows} />
          {diff.nodes.moved.length > 0 && <p>{t('history.moved', { count: diff.nodes.moved.length })}</p>}
        </div>
      </details>
      {isOpen(proposal) && (
        <>
          <p className="text-muted">
            {t(`assistant.proposal.${problems.length > 0 ? 'problems' : 'noProblems'}`)}
          </p>
          <ul className="max-h-48 space-y-1 overflow-y-auto empty:hidden">
            {problems.map(({ code, nodeId, severity, message, messageI18n }) => (
              <li key={`${code} ${nodeId} ${message}`} className="flex gap-1.5">
                <SeverityIcon severity={severity} />
                <span className="min-w-0">{words.say(messageI18n, nodeId)}</span>
              </li>
            ))}
          </ul>
          {hold && (
            <Callout tone="warning">
              <p className="font-medium">{t('held.title')}</p>
              {hold.unseen
                .filter(({ clashes }) => clashes)
                .map(({ revision, author, summary }) => (
                  <p key={revision}>
                    {author}: {words.say(summary)}
                  </p>
                ))}
            </Callout>
          )}
          {failure?.code !== 'held' && <FailureNote failure={failure} />}
          <div className="flex flex-wrap justify-end gap-2">
            {canvasControl}
            {/* The second click of a double click on Accept must not decide a hold. */}
            {hold && (
              <Button
                size="small"
                variant="danger"
                disabled={disabled}
                onClick={({ detail }) => detail < 2 && run(() => chat.decide(id, 'accept', hold.holdToken))}
              >
                {t('held.overwrite')}
              </Button>
            )}
            <Button
              size="small"
              disabled={disabled}
              onClick={({ detail }) => detail < 2 && run(() => chat.decide(id, 'reject'))}
            >
              {t(hold ? 'held.keepTheirs' : 'assistant.proposal.reject')}
            </Button>
            {!hold && (
              <Button
                size="small"
                variant="primary"
                disabled={disabled}
                onClick={() => run(() => chat.decide(id, 'accept'))}
              >
                {t('assistant.proposal.accept')}
              </Button>
            )}
          </div>
        </>
      )}
    </section>
  )
}

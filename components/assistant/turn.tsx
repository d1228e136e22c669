import { Check, Download, LoaderCircle, Paperclip, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { memo, type ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import type { Card, ResultEntry } from '@/lib/assistant/conversation/entries'
import type { ShownEntry, TurnView } from '@/lib/assistant/conversation/view'
import { hasCode } from '@/lib/base/errors'
import { parseExactJson } from '@/lib/base/json'
import { Callout, FailureNote } from '../ui/callout'
import { ButtonLink } from '../ui/link'
import { Markdown } from './markdown'
import type { Chat } from './use-conversation'

const CODE = 'max-h-56 overflow-y-auto whitespace-pre-wrap rounded-md bg-subtle p-2 text-xs wrap-anywhere'

export function Turn({ turn, children }: { turn: TurnView; children: ReactNode }): ReactNode {
  const t = useTranslations('assistant')
  const say = usePhrase()
  const { entries, partial, status, error, model, rulesVersion } = turn
  return (
    <article className="space-y-2.5">
      {entries.map((entry) => (
        <EntryView key={entry.seq} entry={entry} />
      ))}
      {partial && <Markdown text={partial} />}
      {partial && status !== 'running' && <p className="text-muted italic">{t('incomplete')}</p>}
      {status === 'stopped' && <p className="text-muted">{t('stopped')}</p>}
      {error && <Callout tone="danger">{say(error.message)}</Callout>}
      {children}
      <p className="text-muted text-xs">
        {model} · {rulesVersion === null ? t('noRules') : t('rules', { version: String(rulesVersion) })}
      </p>
    </article>
  )
}

function Working({ label }: { label: string }): ReactNode {
  return (
    <p role="status" className="flex items-center gap-1.5 text-muted">
      <LoaderCircle className="size-3.5 shrink-0 animate-spin" />
      {label}
    </p>
  )
}

/** Not drawn again for each word of a reply that is arriving. */
const EntryView = memo(function EntryView({ entry }: { entry: ShownEntry }): ReactNode {
  const t = useTranslations('assistant')
  const say = usePhrase()
  switch (entry.kind) {
    case 'user':
      return (
        <div className="ml-auto w-fit max-w-[90%] space-y-1 rounded-lg bg-accent/8 px-3 py-2">
          {entry.files.map(({ name, notes, inParts }) => (
            <p key={name} className="flex gap-1.5 text-muted">
              <Paperclip className="mt-0.5 size-3.5 shrink-0" />
              <span className="min-w-0">
                {[name, inParts && t('inParts'), ...notes.map(say)].filter(Boolean).join(' · ')}
              </span>
            </p>
          ))}
          {entry.text && <p className="max-h-80 overflow-y-auto whitespace-pre-wrap">{entry.text}</p>}
        </div>
      )
    case 'reply':
      return entry.text.trim() && <Markdown text={entry.text} />
    case 'result':
      return <CallResult result={entry} />
    case 'warning':
      return <Callout tone="warning">{say(entry.fault.message)}</Callout>
    case 'summary':
      return (
        <details className="text-muted text-xs">
          <summary>{t('compacted')}</summary>
          <p className={CODE}>{entry.text}</p>
        </details>
      )
    case 'note':
      return null
  }
})

function CallResult({ result: { call, text, fault, card } }: { result: ResultEntry }): ReactNode {
  const t = useTranslations('assistant')
  const say = usePhrase()
  return (
    <div className="space-y-1.5">
      <details className="space-y-1 text-muted text-xs">
        <summary className="flex items-center gap-1.5 hover:text-ink">
          {fault ? <X className="size-3.5 text-danger" /> : <Check className="size-3.5" />}
          <span className="min-w-0 font-mono">{call.name}</span>
          {fault && <span className="text-danger">{t('failed')}</span>}
        </summary>
        <p>{t('sent')}</p>
        <pre className={CODE}>{call.argumentsText}</pre>
        <p>{t('received')}</p>
        <pre className={CODE}>{text}</pre>
      </details>
      {fault && (
        <p className="whitespace-pre-line pl-5 text-muted text-xs wrap-anywhere">{say(fault.message)}</p>
      )}
      {card && <ResultCard card={card} />}
    </div>
  )
}

function ResultCard({ card }: { card: Card }): ReactNode {
  const t = useTranslations('assistant')
  if (card.kind === 'proposal') return null
  if (card.kind === 'report') {
    return (
      <a
        href={card.url}
        download
        className="flex items-center gap-3 rounded-lg border bg-surface p-3 hover:bg-subtle"
      >
        <Download className="size-5 shrink-0 text-accent" />
        <span className="min-w-0">
          <span className="block font-medium">{t('download')}</span>
          <span className="text-muted">{card.fileName}</span>
        </span>
      </a>
    )
  }
  return (
    <ButtonLink href={`/${card.kind}s/${encodeURIComponent(card.id)}`} size="small">
      {t(card.kind === 'run' ? 'openRun' : 'openWorkflow')}
    </ButtonLink>
  )
}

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

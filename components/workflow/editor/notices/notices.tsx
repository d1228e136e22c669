import { X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import { describeOps } from '@/lib/workflow/edits/describe'
import { opsBetween } from '@/lib/workflow/edits/diff'
import { useEditor } from '../editor-context'
import type { TypedJson } from '../fields/unsaved-json'
import { ofEdge } from '../selection'
import type { DraftState } from '../sync/draft-state'
import { ClashNotice } from './clash-notice'
import { NoticeCard } from './notice-card'
import { useNames } from './use-names'

/** What is not saved and why, over the canvas. `refusal` is of the last gesture, which changed nothing. */
export function Notices({
  draft,
  refusal,
  onDismiss,
  onReveal,
}: {
  draft: DraftState
  refusal: Phrase | null
  onDismiss: () => void
  onReveal: () => void
}): ReactNode {
  const t = useTranslations('held')
  const say = usePhrase()
  const { store, unsavedJson, editable } = useEditor()
  const [json] = unsavedJson.hidden
  return (
    <>
      {draft.clashes.length > 0 ? (
        <ClashNotice clashes={draft.clashes} />
      ) : draft.refusal ? (
        <RefusedNotice draft={draft} />
      ) : (
        json && editable && <JsonNotice typed={json} onReveal={onReveal} />
      )}
      {draft.yielded.length > 0 && (
        <Toast tone="accent" onClose={() => store.dismissYielded()}>
          {draft.yielded.map(([from, to]) => t('yielded', { from, to })).join(' ')}
        </Toast>
      )}
      {refusal && (
        <Toast tone="danger" onClose={onDismiss}>
          {say(refusal)}
        </Toast>
      )}
    </>
  )
}

function Toast({
  tone,
  onClose,
  children,
}: {
  tone: 'accent' | 'danger'
  onClose: () => void
  children: ReactNode
}): ReactNode {
  const t = useTranslations('common')
  return (
    <div className="rounded-md bg-surface shadow-md">
      <Callout tone={tone}>
        <IconButton label={t('close')} className="float-right -my-1 -mr-1.5" onClick={onClose}>
          <X />
        </IconButton>
        {children}
      </Callout>
    </div>
  )
}

function RefusedNotice({ draft: { refusal, stored, definition } }: { draft: DraftState }): ReactNode {
  const t = useTranslations('held')
  const say = usePhrase()
  const { store } = useEditor()
  return (
    <NoticeCard
      title={t('refused')}
      copy={JSON.stringify(definition, null, 2)}
      actions={
        <>
          <Button size="small" onClick={() => store.discard()}>
            {t('discard')}
          </Button>
          <Button size="small" onClick={() => store.retry()}>
            {t('retry')}
          </Button>
        </>
      }
    >
      <FailureNote failure={refusal} />
      <p>{t('yours', { summary: say(describeOps(opsBetween(stored.definition, definition))) })}</p>
    </NoticeCard>
  )
}

function JsonNotice({ typed, onReveal }: { typed: TypedJson; onReveal: () => void }): ReactNode {
  const t = useTranslations('unsavedJson')
  const names = useNames()
  const { definition, positions, reveal, select, unsavedJson } = useEditor()
  const [from = '', to] = typed.ids
  const edge = definition.edges.find((each) => each.from === from && each.to === to)

  function open(): void {
    reveal(from)
    if (edge) select(ofEdge(edge))
    onReveal()
  }

  return (
    <NoticeCard
      title={t('title')}
      copy={typed.text}
      actions={
        <>
          <Button size="small" onClick={() => unsavedJson.drop(typed)}>
            {t('discard')}
          </Button>
          {(to === undefined ? positions.has(from) : edge) && (
            <Button size="small" variant="primary" onClick={open}>
              {t('open')}
            </Button>
          )}
        </>
      }
    >
      <p className="font-medium">
        {names.subject(typed.ids)} › {typed.label}
      </p>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-subtle px-2.5 py-1.5 font-mono text-xs">
        {typed.text}
      </pre>
    </NoticeCard>
  )
}

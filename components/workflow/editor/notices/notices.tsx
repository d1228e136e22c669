import { X } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import type { MouseEvent, ReactNode } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { useClock } from '@/components/ui/use-clock'
import { captionOf } from '@/components/workflow/canvas/caption'
import { ValueChange } from '@/components/workflow/history/value-change'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import { describeOps } from '@/lib/workflow/edits/describe'
import { opsBetween } from '@/lib/workflow/edits/diff'
import type { Side } from '@/lib/workflow/edits/merge-values'
import { useEditor } from '../editor-context'
import type { TypedJson } from '../fields/unsaved-json'
import { ofEdge } from '../selection'
import { settingLabeller } from '../setting-labels'
import type { DraftState } from '../sync/draft-state'
import { NoticeCard } from './notice-card'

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

/** Asks about one clash at a time. Each answer concerns only what is shown. */
function ClashNotice({ clashes: [clash, ...more] }: Pick<DraftState, 'clashes'>): ReactNode {
  const t = useTranslations('held')
  const clock = useClock()
  const names = useNames()
  const { store, positions, reveal } = useEditor()
  if (!clash) return null
  const { id, node, edge, deletedBy, differences, cause } = clash
  const subject = names.subject(node ? [node.id] : edge ? [edge.from, edge.to] : [])
  const shown = (value: unknown): unknown => (value === undefined && !deletedBy ? t('nothing') : value)
  const own = differences.flatMap(({ mine }) => (mine === undefined ? [] : [mine]))
  const copy =
    node && deletedBy === 'theirs'
      ? JSON.stringify({ nodes: [node], edges: [] }, null, 2)
      : own.map((value) => (typeof value === 'string' ? value : JSON.stringify(value, null, 2))).join('\n')
  // The second click of a double click must not decide the next clash unseen.
  const deciding = (side: Side) => (event: MouseEvent) => event.detail < 2 && store.decide(id, side)
  return (
    <NoticeCard
      title={t(deletedBy ? `deleted.${deletedBy}` : 'title')}
      aside={more.length > 0 && t('more', { count: more.length })}
      copy={copy}
      actions={
        <>
          <Button size="small" onClick={deciding('theirs')}>
            {t(deletedBy === 'theirs' ? 'leaveDeleted' : 'keepTheirs')}
          </Button>
          <Button
            size="small"
            variant={deletedBy === 'theirs' ? 'primary' : 'danger'}
            onClick={deciding('mine')}
          >
            {t(deletedBy ? `insist.${deletedBy}` : 'overwrite')}
          </Button>
        </>
      }
    >
      <p className="flex flex-wrap items-baseline gap-x-2">
        {node && positions.has(node.id) ? (
          <button
            type="button"
            className="line-clamp-2 text-left font-medium text-accent hover:underline"
            onClick={() => reveal(node.id)}
          >
            {subject}
          </button>
        ) : (
          <span className="line-clamp-2 font-medium">{subject}</span>
        )}
        {node && subject !== node.id && <span className="font-mono text-muted text-xs">{node.id}</span>}
        {cause && (
          <span className="text-muted text-xs">
            {t(deletedBy === 'theirs' ? 'deletedBy' : 'changedBy', {
              author: cause.author,
              time: clock.moment(cause.at),
            })}
          </span>
        )}
      </p>
      {deletedBy && differences.length === 0 && <p>{t(`connected.${deletedBy}`)}</p>}
      {differences.map(({ path, mine, theirs }) => (
        <ValueChange
          key={path.join('\t')}
          name={names.field(path)}
          labels={[t('theirValue'), t('yourValue')]}
          before={shown(theirs)}
          after={shown(mine)}
        />
      ))}
      <p className="text-muted text-xs">{t('restKept')}</p>
    </NoticeCard>
  )
}

/** Names things as the canvas and the forms do. */
function useNames(): { subject(ids: string[]): string; field(path: string[]): string } {
  const t = useTranslations()
  const say = usePhrase()
  const label = settingLabeller(useLocale(), (key) => t(key))
  const { definition, store } = useEditor()
  const nodes = [...definition.nodes, ...store.getState().stored.definition.nodes]
  return {
    subject: (ids) =>
      ids.map((id) => say(captionOf(nodes.find((node) => node.id === id) ?? { id })) || id).join(' → ') ||
      t('workflowForm.title'),
    field: (path) =>
      path
        .map((part, index) => {
          const key = part.replace(/I18n$/, '')
          // The parts between are the person's own keys.
          const isSetting = index === 0 || (index % 2 === 0 && ['fields', 'inputs'].includes(path[0] ?? ''))
          if (path[index - 1]?.endsWith('I18n')) return part.startsWith('zh') ? '中文' : part.toUpperCase()
          return (isSetting && label(key)) || part
        })
        .join(' › '),
  }
}

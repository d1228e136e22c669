import { useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import type { Definition } from '@/lib/workflow/definition'
import { describeOps } from '@/lib/workflow/edits/describe'
import type { Op } from '@/lib/workflow/edits/ops'
import { ValueChange } from '../history/value-change'
import { Button } from '../ui/button'
import { FailureNote } from '../ui/callout'
import { useClock } from '../ui/use-clock'
import { useEditor } from './editor-context'
import type { DraftState } from './sync/draft-store'

/** Not a modal dialog: it may appear during typing, and a key press must not answer it. */
export function StuckEdit({
  stuck,
  stored,
}: {
  stuck: NonNullable<DraftState['stuck']>
  stored: Definition
}): ReactNode {
  const t = useTranslations('held')
  const say = usePhrase()
  const clock = useClock()
  const id = useId()
  const { store } = useEditor()
  const held = 'hold' in stuck
  return (
    <section
      role="alert"
      aria-labelledby={id}
      className="space-y-3 rounded-lg border border-warning bg-surface p-4 shadow-lg"
    >
      <h2 id={id} className="font-semibold">
        {t(held ? 'title' : 'refused')}
      </h2>
      <div className="max-h-72 space-y-3 overflow-y-auto">
        {held ? (
          <ul>
            {stuck.hold.unseen
              .filter(({ clashes }) => clashes !== false)
              .map(({ revision, author, at, summary }) => (
                <li key={revision}>
                  <span className="font-medium">{author}</span>{' '}
                  <span className="text-muted text-xs">{clock.moment(at)}</span> {say(summary)}
                </li>
              ))}
          </ul>
        ) : (
          <FailureNote failure={stuck.refusal} />
        )}
        <p>{t('yours', { summary: say(describeOps(stuck.ops)) })}</p>
        {stuck.ops
          .flatMap((op) => fieldsOf(op, stored))
          .map(({ name, ...values }) => (
            <ValueChange key={name} name={name} labels={[t('theirValue'), t('yourValue')]} {...values} />
          ))}
      </div>
      <div className="flex flex-wrap justify-end gap-2">
        <Button size="small" onClick={() => store.discard()}>
          {t(held ? 'keepTheirs' : 'discard')}
        </Button>
        <Button size="small" variant={held ? 'danger' : 'default'} onClick={() => store.override()}>
          {t(held ? 'overwrite' : 'retry')}
        </Button>
      </div>
    </section>
  )
}

function fieldsOf(op: Op, stored: Definition): { name: string; before: unknown; after: unknown }[] {
  if (op.op !== 'update_node' && op.op !== 'update_workflow') return []
  const [owner, prefix] =
    op.op === 'update_node' ? [stored.nodes.find(({ id }) => id === op.id), `${op.id}.`] : [stored, '']
  return Object.entries(op.set).map(([key, after]) => ({ name: prefix + key, before: owner?.[key], after }))
}

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { DialogButton } from '@/components/ui/dialog'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import type { Definition } from '@/lib/workflow/definition'
import { describeOps } from '@/lib/workflow/edits/describe'
import { diffDefinitions, differsInContent, opsBetween } from '@/lib/workflow/edits/diff'
import type { Problem } from '@/lib/workflow/validate/problem'
import { validate } from '@/lib/workflow/validate/validate'
import { useEditor } from './editor-context'
import { ProblemList } from './problem-list'
import type { DraftState } from './sync/draft-state'

export function PublishButton({ draft }: { draft: DraftState }): ReactNode {
  const t = useTranslations('publish')
  const { unsavedJson } = useEditor()
  const upToDate =
    draft.unsaved + unsavedJson.all.length === 0 && draft.stored.revision === draft.stored.publishedRevision
  return (
    <DialogButton
      size="small"
      variant={upToDate ? 'default' : 'primary'}
      label={t('button')}
      title={t('title')}
    >
      {(close) =>
        upToDate ? (
          <Callout tone="good">{t('upToDate')}</Callout>
        ) : (
          <Confirmation draft={draft} close={close} />
        )
      }
    </DialogButton>
  )
}

/** What the person had before them when the dialog opened, and its revision once that is known. */
interface Chosen {
  definition: Definition
  revision: number | null
}

function Confirmation({ draft, close }: { draft: DraftState; close: () => void }): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const { setup, actions, store, unsavedJson } = useEditor()
  const [chosen, choose] = useState<Chosen>({ definition: draft.definition, revision: null })
  const takeLatest = (): void => choose({ definition: store.getState().definition, revision: null })
  const changed = differsInContent(diffDefinitions(chosen.definition, draft.definition))
  if (!changed && draft.unsaved === 0 && chosen.revision !== draft.stored.revision)
    choose({ definition: draft.definition, revision: draft.stored.revision })
  // Publishing it now would take back what a colleague has published.
  const revision = (chosen.revision ?? 0) < (draft.stored.publishedRevision ?? 0) ? null : chosen.revision

  const problems = useMemo(() => validate(chosen.definition, setup), [chosen.definition, setup])
  const errors = problems.filter(({ severity }) => severity === 'error')
  const listed = errors.length > 0 ? errors : problems
  const [checked, setChecked] = useState<{ revision: number; broken: Problem[] } | null>(null)
  const [check, publishing] = [useAction(), useAction()]
  const checkTriggers = useEffectEvent((at: number) =>
    check.run(
      () => actions.checkTriggers(at),
      (broken) => setChecked({ revision: at, broken }),
    ),
  )
  const online = !draft.offline
  useEffect(() => {
    if (revision !== null && online) checkTriggers(revision)
  }, [revision, online])

  const broken = checked?.broken ?? []
  const undecided = draft.clashes.length > 0 || draft.refusal || unsavedJson.all.length > 0
  const blocked = errors.length > 0 || undecided || !online || (changed && revision === null) || check.failure

  function publish(at: number): void {
    publishing.run(async () => {
      const outcome = await actions.publish(at)
      await store.sync()
      return outcome
    }, close)
  }

  return (
    <div className="space-y-4">
      {errors.length > 0 ? (
        <Callout tone="danger">{t('publish.refused', { count: errors.length })}</Callout>
      ) : (
        <p>{t('publish.effect')}</p>
      )}
      {(undecided || !online) && (
        <Callout tone="warning">{t(online ? 'publish.unsaved' : 'publish.offline')}</Callout>
      )}
      {changed && (
        <Callout tone="warning">
          <p>
            {t(revision === null ? 'publish.changed' : 'publish.leftOut', {
              summary: say(describeOps(opsBetween(chosen.definition, draft.definition))),
            })}
          </p>
          <Button size="small" className="mt-2" onClick={takeLatest}>
            {t('publish.include')}
          </Button>
        </Callout>
      )}
      {broken.map(({ message, messageI18n }) => (
        <Callout key={message} tone="warning">
          {say(messageI18n)}
        </Callout>
      ))}
      {listed.length > 0 && (
        <div className="max-h-72 overflow-y-auto rounded-md border">
          <ProblemList problems={listed} onReveal={close} onFixed={changed ? undefined : takeLatest} />
        </div>
      )}
      <FailureNote failure={publishing.failure ?? (online ? check.failure : null)} />
      <div className="flex justify-end gap-2">
        <Button onClick={close}>{t('common.cancel')}</Button>
        <Button
          variant={broken.length > 0 ? 'danger' : 'primary'}
          disabled={Boolean(blocked) || checked?.revision !== revision}
          busy={publishing.pending}
          onClick={() => revision !== null && publish(revision)}
        >
          {t(broken.length > 0 ? 'publish.anyway' : 'publish.confirm')}
        </Button>
      </div>
    </div>
  )
}

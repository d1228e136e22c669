import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '../ui/button'
import { Callout, FailureNote } from '../ui/callout'
import { DialogButton } from '../ui/dialog'
import { useAction } from '../ui/use-action'
import { useEditor } from './editor-context'
import { ProblemList } from './problem-list'

export function PublishButton({ upToDate }: { upToDate: boolean }): ReactNode {
  const t = useTranslations('publish')
  return (
    <DialogButton
      size="small"
      variant={upToDate ? 'default' : 'primary'}
      label={t('button')}
      title={t('title')}
    >
      {(close) =>
        upToDate ? <Callout tone="good">{t('upToDate')}</Callout> : <Confirmation close={close} />
      }
    </DialogButton>
  )
}

function Confirmation({ close }: { close: () => void }): ReactNode {
  const t = useTranslations()
  const { problems, actions, whenSaved, store } = useEditor()
  const { pending, failure, run } = useAction()
  const errors = problems.filter(({ severity }) => severity === 'error')
  const listed = errors.length > 0 ? errors : problems

  function publish(): void {
    run(async () => {
      const outcome = await whenSaved(actions.publish)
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
      {listed.length > 0 && (
        <div className="max-h-72 overflow-y-auto rounded-md border">
          <ProblemList problems={listed} onReveal={close} />
        </div>
      )}
      <FailureNote failure={failure} />
      <div className="flex justify-end gap-2">
        <Button onClick={close}>{t('common.cancel')}</Button>
        <Button variant="primary" disabled={errors.length > 0} busy={pending} onClick={publish}>
          {t('publish.confirm')}
        </Button>
      </div>
    </div>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { ConfirmButton } from '@/components/ui/dialog'
import { TextareaField, TextField } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useDraft, whenSaved } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { nameDraft, type ShownEdition } from './wording-fields'
import { WordingForm } from './wording-form'

type Action = (input: unknown) => Promise<Outcome>

interface Props {
  edition: ShownEdition
  mayApprove: boolean
  /** No other account could approve it, and authors may not. */
  alone: boolean
  actions: Record<'write' | 'submit' | 'decide' | 'issue' | 'discard', Action> & {
    /** For an admin: lets authors approve, and approves. */
    approveOwn: Action | null
  }
}

/** What there is to do next with an edition that has not been issued. */
export function EditionSteps(props: Props): ReactNode {
  const t = useTranslations('editions')
  const { id, state, version, kind, language, wording } = props.edition
  const { write, submit, discard } = props.actions
  const typed = useDraft(nameDraft(props.edition))
  return (
    <Card title={t(`next.${state}`)}>
      {state === 'draft' && <WordingForm edition={props.edition} write={write} submit={submit} />}
      {state === 'draft' && props.alone && <p className="text-muted text-xs">{t('aloneSoon')}</p>}
      {state === 'review' && <Reviewing {...props} />}
      {state === 'approved' && <Issuing {...props} />}
      <div className="flex flex-wrap gap-2 border-t pt-3 empty:hidden">
        {state !== 'draft' && (
          <ConfirmButton
            size="small"
            harmless
            label={t('takeBack')}
            effect={t('takeBackEffect')}
            action={() => write({ version, kind, language, ...wording })}
          />
        )}
        {id && (
          <ConfirmButton
            size="small"
            variant="ghost"
            label={t('discard')}
            effect={t('discardEffect')}
            action={() => whenSaved(() => discard({ version }), typed.discard)}
          />
        )}
      </div>
    </Card>
  )
}

function Reviewing({ edition: { id, version }, mayApprove, alone, actions }: Props): ReactNode {
  const t = useTranslations('editions')
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const draft = useDraft<string>(`edition-comment.${id}`)
  const comment = draft.value ?? ''
  const { approveOwn } = actions
  if (!mayApprove && !alone) return <Callout>{t('secondPerson')}</Callout>
  if (!mayApprove) {
    return (
      <>
        <Callout tone="warning">
          {t('alone')} {t(approveOwn ? 'aloneAdmin' : 'aloneAsk')}
        </Callout>
        <FailureNote failure={failure} />
        {approveOwn && (
          <div className="flex flex-wrap items-center gap-3">
            <Button
              variant="primary"
              busy={pending}
              disabled={!hydrated}
              onClick={() => run(() => approveOwn({ version, approve: true }))}
            >
              {t('approveOwn')}
            </Button>
            <Link href="/settings/people" className="text-accent hover:underline">
              {t('addColleague')}
            </Link>
          </div>
        )}
      </>
    )
  }
  const decide = (approve: boolean) => () =>
    run(() => draft.save(() => actions.decide({ version, approve, comment })))
  return (
    <fieldset disabled={!hydrated || pending} className="min-w-0 space-y-3">
      <TextareaField
        label={t('comment')}
        name="comment"
        hint={t('commentHint')}
        value={comment}
        onChange={({ target }) => draft.update(() => target.value || null)}
      />
      <FailureNote failure={failure} />
      <div className="flex gap-2">
        <Button variant="primary" onClick={decide(true)}>
          {t('approve')}
        </Button>
        <Button onClick={decide(false)}>{t('sendBack')}</Button>
      </div>
    </fieldset>
  )
}

function Issuing({ edition: { version, suggestedSerial }, actions }: Props): ReactNode {
  const t = useTranslations('editions')
  return (
    <ActionForm
      action={({ serial }) => actions.issue({ version, serial: Number(serial), endTriages: true })}
      submit={t('issue')}
    >
      <TextField
        name="serial"
        type="number"
        min={1}
        required
        label={t('serial')}
        hint={t('serialHint', { next: suggestedSerial })}
        defaultValue={suggestedSerial}
      />
      <p className="text-muted">{t('issueEffect')}</p>
    </ActionForm>
  )
}

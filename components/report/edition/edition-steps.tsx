'use client'

import { useFormatter, useTranslations } from 'next-intl'
import { type ReactNode, useOptimistic } from 'react'
import { isFromLetterhead } from '@/components/report/placeholders'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { ConfirmButton } from '@/components/ui/dialog'
import type { FieldEdits } from '@/components/ui/edit'
import { SelectField, TextareaField, TextField } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import { DetailsList } from '@/components/ui/lists'
import { CHANGED_SINCE, type Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useDraft, whenSaved } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { LANGUAGE_NAMES } from '@/lib/base/language'
import type { EditionView } from '@/lib/report/editions/view'

interface Props {
  edition: Omit<EditionView, 'model'>
  mayApprove: boolean
  actions: Record<'write' | 'submit' | 'decide' | 'issue' | 'discard', (input: unknown) => Promise<Outcome>>
}

/** What there is to do next with an edition that has not been issued. */
export function EditionSteps(props: Props): ReactNode {
  const t = useTranslations('editions')
  const { state, version, kind, language, wording } = props.edition
  const { write, discard } = props.actions
  const typed = useDraft(wordingDraft(props.edition))
  return (
    <Card title={t(`next.${state}`)}>
      {state === 'draft' && <Drafting {...props} />}
      {state === 'review' && <Reviewing {...props} />}
      {state === 'approved' && <Issuing {...props} />}
      <div className="flex flex-wrap gap-2 border-t pt-3">
        {state !== 'draft' && (
          <ConfirmButton
            size="small"
            harmless
            label={t('takeBack')}
            effect={t('takeBackEffect')}
            action={() => write({ version, kind, language, ...wording })}
          />
        )}
        <ConfirmButton
          size="small"
          variant="ghost"
          label={t('discard')}
          effect={t('discardEffect')}
          action={() => whenSaved(() => discard({ version }), typed.discard)}
        />
      </div>
    </Card>
  )
}

function Drafting({ edition, actions }: Props): ReactNode {
  const t = useTranslations('editions')
  const named = useTranslations('report.placeholders')
  const format = useFormatter()
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const { version, sequence, kind, language, wording, returned, missing } = edition
  // What is on screen must be what is submitted.
  const unsaved = useDraft(wordingDraft(edition)).value !== null
  const [saving, setSaving] = useOptimistic(false)
  async function write(values: FormValues): Promise<Outcome> {
    setSaving(true)
    const outcome = await actions.write({ ...values, version })
    return !outcome.ok && outcome.code === 'edition-changed'
      ? { ...outcome, message: CHANGED_SINCE }
      : outcome
  }
  const kinds = (['initial', 'follow_up', 'final'] as const).filter(
    (each) => each !== 'initial' || sequence === 1,
  )
  const field = (name: keyof typeof wording) => ({
    name,
    label: t(name),
    hint: t(`${name}Hint`),
    defaultValue: wording[name] ?? '',
  })
  return (
    <>
      {returned && <Callout tone="warning">{t('returned', { ...returned })}</Callout>}
      <ActionForm
        draft={wordingDraft(edition)}
        action={write}
        secondary={
          <Button
            busy={pending}
            disabled={!hydrated || unsaved || saving}
            onClick={() => run(() => actions.submit({ version }))}
          >
            {t('submit')}
          </Button>
        }
      >
        <div className="grid grid-cols-2 gap-3">
          <SelectField
            name="kind"
            label={t('kind')}
            defaultValue={kind}
            options={kinds.map((each) => [each, t(`kinds.${each}`)])}
          />
          <SelectField
            name="language"
            label={t('language')}
            defaultValue={language}
            options={LANGUAGE_NAMES}
          />
        </div>
        <TextField {...field('recipient')} />
        <TextareaField {...field('scope')} />
        <TextareaField {...field('summary')} />
        <TextareaField {...field('nextSteps')} />
      </ActionForm>
      <FailureNote failure={failure} />
      {unsaved && <p className="text-muted text-xs">{t('unsaved')}</p>}
      {missing.length > 0 && (
        <p className="text-muted text-xs">
          {t('missing', { list: format.list(missing.map((each) => named(each))) })}{' '}
          {missing.some(isFromLetterhead) && (
            <Link href="/settings/letterhead" className="text-accent underline">
              {t('letterhead')}
            </Link>
          )}
        </p>
      )}
    </>
  )
}

function Reviewing({ edition: { id, version }, mayApprove, actions }: Props): ReactNode {
  const t = useTranslations('editions')
  const { pending, failure, run } = useAction()
  const hydrated = useHydrated()
  const draft = useDraft<string>(`edition-comment.${id}`)
  const comment = draft.value ?? ''
  if (!mayApprove) return <Callout>{t('secondPerson')}</Callout>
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
      action={({ serial }) => actions.issue({ version, serial: Number(serial) })}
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

type Edition = Pick<EditionView, 'runId' | 'sequence' | 'state' | 'wording'>

/** Not by the edition's id, so that the one which replaces a discarded edition finds the wording. */
function wordingDraft({ runId, sequence }: Edition): string {
  return `edition.${runId}.${sequence}`
}

/** When an edition is submitted under someone who is wording it, they keep their words. */
export function UnsavedWording({ edition }: { edition: Edition }): ReactNode {
  const t = useTranslations()
  const draft = useDraft<FieldEdits>(wordingDraft(edition))
  const rows = (['recipient', 'scope', 'summary', 'nextSteps'] as const).flatMap(
    (name): [string, string][] => {
      const typed = draft.value?.[name]?.typed
      return typed && typed !== edition.wording[name] ? [[t(`editions.${name}`), typed]] : []
    },
  )
  if (edition.state === 'draft' || rows.length === 0) return null
  return (
    <Callout tone="warning">
      <div className="space-y-2">
        <p className="font-medium">{t('editions.overtaken')}</p>
        <DetailsList rows={rows} />
        <Button size="small" onClick={draft.discard}>
          {t('question.discard')}
        </Button>
      </div>
    </Callout>
  )
}

'use client'

import { Plus } from 'lucide-react'
import { useFormatter, useTranslations } from 'next-intl'
import { type MouseEvent, type ReactNode, useRef, useState } from 'react'
import { isFromLetterhead } from '@/components/report/placeholders'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import type { FieldEdits } from '@/components/ui/edit'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { Link } from '@/components/ui/link'
import { DetailsList } from '@/components/ui/lists'
import { CHANGED_SINCE, type Outcome } from '@/components/ui/outcome'
import { useDraft } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { usePhrase } from '@/i18n/use-phrase'
import { LANGUAGE_NAMES, type Phrase } from '@/lib/base/language'
import { OPTIONAL_SECTIONS, SECRECY_NAMES, SECTION_NAMES, URGENCY_NAMES } from '@/lib/report/compose/wording'
import { countSteps, listShownSteps, nameDraft, readWordingForm, type ShownEdition } from './wording-fields'

type Action = (input: unknown) => Promise<Outcome>

/** The one place in the pages where a report is worded. Submitting saves it first. */
export function WordingForm({
  edition,
  write,
  submit,
}: {
  edition: ShownEdition
  write: Action
  submit: Action
}): ReactNode {
  const t = useTranslations('editions')
  const named = useTranslations('report.placeholders')
  const format = useFormatter()
  const hydrated = useHydrated()
  const { version, sequence, kind, language, wording, returned, missing, suggestedSteps } = edition
  const typed = Object.keys(useDraft<FieldEdits>(nameDraft(edition)).value ?? {})
  const savesOnly = useRef(false)
  function save(event: MouseEvent<HTMLButtonElement>): void {
    event.preventDefault()
    savesOnly.current = true
    event.currentTarget.form?.requestSubmit()
    savesOnly.current = false
  }
  const kinds = (['initial', 'follow_up', 'final'] as const).filter(
    (each) => each !== 'initial' || sequence === 1,
  )
  async function send(values: FormValues): Promise<Outcome> {
    const outcome = await (savesOnly.current ? write : submit)({
      ...readWordingForm(values, suggestedSteps),
      version,
    })
    return !outcome.ok && outcome.code === 'edition-changed'
      ? { ...outcome, message: CHANGED_SINCE }
      : outcome
  }
  const field = (name: 'recipient' | 'scope' | 'summary') => ({
    name,
    label: t(name),
    hint: t(`${name}Hint`),
    defaultValue: wording[name] ?? '',
  })
  return (
    <>
      {returned && <Callout tone="warning">{t('returned', { ...returned })}</Callout>}
      <ActionForm
        draft={nameDraft(edition)}
        action={send}
        submit={t('submit')}
        secondary={
          <Button disabled={!hydrated} onClick={save}>
            {t('saveDraft')}
          </Button>
        }
      >
        {/* Enter in a field presses a form's first submit button, and must not send the report to review. */}
        <button type="submit" hidden onClick={save} />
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
        <Steps edition={edition} typed={countSteps(typed)} />
        <Marks edition={edition} />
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
      </ActionForm>
      {typed.length > 0 && <p className="text-muted text-xs">{t('unsaved')}</p>}
    </>
  )
}

function Steps({ edition, typed }: { edition: ShownEdition; typed: number }): ReactNode {
  const t = useTranslations('editions')
  const hydrated = useHydrated()
  const [asked, setAsked] = useState(0)
  const { nextSteps, followUpBy } = edition.wording
  const steps = listShownSteps(edition)
  const numbers = Array.from({ length: Math.max(steps.length, typed, asked) }, (_, at) => at)
  return (
    <fieldset className="min-w-0 space-y-2">
      <legend className="font-medium">{t('nextSteps')}</legend>
      {numbers.map((at) => (
        <fieldset
          key={at}
          aria-label={t('step', { number: at + 1 })}
          className="grid min-w-0 grid-cols-2 gap-2 rounded-md bg-subtle p-2 text-xs"
        >
          <TextareaField
            name={`steps.${at}.action`}
            label={t('action')}
            note={t('step', { number: at + 1 })}
            className="col-span-2 [&_textarea]:min-h-9"
            defaultValue={steps[at]?.action ?? ''}
          />
          <TextField name={`steps.${at}.owner`} label={t('owner')} defaultValue={steps[at]?.owner ?? ''} />
          <TextField
            name={`steps.${at}.due`}
            type="date"
            label={t('due')}
            defaultValue={steps[at]?.due ?? ''}
          />
        </fieldset>
      ))}
      {numbers.length > 1 && <p className="text-muted text-xs">{t('stepsHint')}</p>}
      <Button size="small" disabled={!hydrated} onClick={() => setAsked(numbers.length + 1)}>
        <Plus />
        {t('addStep')}
      </Button>
      {nextSteps && <TextareaField name="nextSteps" label={t('otherSteps')} defaultValue={nextSteps} />}
      {(numbers.length > 0 || nextSteps || followUpBy) && (
        <TextField name="followUpBy" type="date" label={t('followUpBy')} defaultValue={followUpBy ?? ''} />
      )}
    </fieldset>
  )
}

function Marks({ edition: { wording } }: { edition: ShownEdition }): ReactNode {
  const t = useTranslations('editions')
  const say = usePhrase()
  const { secrecy, secrecyTerm, copyNumber, urgency, omit, listCleared } = wording
  const options = (names: Record<string, Phrase>): [string, string][] => [
    ['', t('unmarked')],
    ...Object.entries(names).map(([value, name]): [string, string] => [value, say(name)]),
  ]
  return (
    <details open={Boolean(secrecy || copyNumber || urgency || omit.length > 0 || listCleared)}>
      <summary className="cursor-pointer font-medium">{t('more')}</summary>
      <div className="mt-3 grid grid-cols-2 gap-3">
        <SelectField
          name="secrecy"
          label={t('secrecy')}
          defaultValue={secrecy ?? ''}
          options={options(SECRECY_NAMES)}
        />
        <TextField
          name="secrecyTerm"
          label={t('secrecyTerm')}
          maxLength={10}
          defaultValue={secrecyTerm ?? ''}
        />
        <TextField
          name="copyNumber"
          inputMode="numeric"
          label={t('copyNumber')}
          defaultValue={copyNumber ?? ''}
        />
        <SelectField
          name="urgency"
          label={t('urgency')}
          defaultValue={urgency ?? ''}
          options={options(URGENCY_NAMES)}
        />
        <fieldset className="col-span-2 space-y-1">
          <legend className="font-medium">{t('omit')}</legend>
          {OPTIONAL_SECTIONS.map((section) => (
            <Checkbox
              key={section}
              name={`omit.${section}`}
              label={say(SECTION_NAMES[section])}
              defaultChecked={omit.includes(section)}
            />
          ))}
          <p className="text-muted text-xs">{t('omitHint')}</p>
        </fieldset>
        <Checkbox
          name="listCleared"
          className="col-span-2"
          label={t('listCleared')}
          defaultChecked={listCleared}
        />
      </div>
    </details>
  )
}

/** When an edition is submitted under someone who is wording it, they keep their words. */
export function UnsavedWording({ edition }: { edition: ShownEdition }): ReactNode {
  const t = useTranslations()
  const draft = useDraft<FieldEdits>(nameDraft(edition))
  const { wording, state } = edition
  const unsaved = (name: string, saved: string | null | undefined): string => {
    const typed = draft.value?.[name]?.typed ?? ''
    return typed.trim() === saved ? '' : typed
  }
  const steps = Array.from(
    { length: countSteps(Object.keys(draft.value ?? {})) },
    (_, at): [string, string] => [
      t('editions.step', { number: at + 1 }),
      (['action', 'owner', 'due'] as const)
        .map((key) => unsaved(`steps.${at}.${key}`, wording.steps[at]?.[key]))
        .join(' ')
        .trim(),
    ],
  )
  const rows = (['recipient', 'scope', 'summary', 'nextSteps'] as const)
    .map((name): [string, string] => [t(`editions.${name}`), unsaved(name, wording[name])])
    .concat(steps)
    .filter(([, typed]) => typed)
  if (state === 'draft' || draft.saving || rows.length === 0) return null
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

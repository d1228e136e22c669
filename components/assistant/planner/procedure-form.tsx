'use client'

import { ListChecks } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { CARD, EmptyState } from '@/components/ui/card'
import { DraftStatus } from '@/components/ui/draft-notes'
import { Checkbox, TextareaField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { useDraft } from '@/components/ui/use-draft'
import { useHydrated } from '@/components/ui/use-hydrated'
import { PlanReview, type ShownPlan } from './plan-review'

interface Procedure {
  text: string
  /** The plan as it has been corrected, and the text that it was made from. */
  shown: { text: string; plan: ShownPlan } | null
  name: string
}

const EMPTY: Procedure = { text: '', shown: null, name: '' }

export function ProcedureForm({
  model,
  plan,
  createDraft,
}: {
  model: string | null
  plan: (request: unknown) => Promise<Outcome<ShownPlan>>
  createDraft: (plan: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('planner')
  const lang = useLocale()
  const hydrated = useHydrated()
  const { pending, failure, run } = useAction()
  const draft = useDraft<Procedure>('procedure')
  const { text, shown, name } = draft.value ?? EMPTY
  const change = (part: Partial<Procedure>): void =>
    draft.update((before) => ({ ...(before ?? EMPTY), ...part }))
  const [useModel, setUseModel] = useState(model !== null)
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[2fr_3fr]">
      <div className={`${CARD} space-y-3 p-4`}>
        <TextareaField
          label={t('text')}
          hint={t('hint')}
          placeholder={t('example')}
          className="[&_textarea]:min-h-64"
          disabled={!hydrated}
          value={text}
          onChange={(event) => change({ text: event.target.value })}
        />
        {model && (
          <Checkbox
            label={t('useModel', { model })}
            checked={useModel}
            onChange={(event) => setUseModel(event.target.checked)}
          />
        )}
        <FailureNote failure={failure} />
        <Button
          variant={shown?.text === text ? undefined : 'primary'}
          busy={pending}
          disabled={!hydrated}
          onClick={() =>
            run(
              () => plan({ text, useModel, lang }),
              (made) => change({ shown: { text, plan: made } }),
            )
          }
        >
          {t('find')}
        </Button>
        <DraftStatus draft={draft} />
      </div>
      <div className={`${CARD} min-w-0`}>
        {shown ? (
          <PlanReview
            plan={shown.plan}
            stale={shown.text !== text}
            onChange={(changed) => change({ shown: { ...shown, plan: changed } })}
            name={name}
            onName={(typed) => change({ name: typed })}
            createDraft={(made) => draft.save(() => createDraft(made))}
          />
        ) : (
          <EmptyState icon={ListChecks} title={t('nothingYet')} hint={t('draftHint')} />
        )}
      </div>
    </div>
  )
}

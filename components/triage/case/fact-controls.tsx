'use client'

import { Pencil, RefreshCw } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ComponentProps, ReactNode } from 'react'
import { UnreadPassages } from '@/components/triage/notice/unread-passages'
import { useRunActions } from '@/components/triage/run/run-actions'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { DialogButton } from '@/components/ui/dialog'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { useAction } from '@/components/ui/use-action'
import type { Passage } from '@/lib/evidence/model/passage'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'

export function TypeInFacts({
  facts,
  takesAlias,
  weaknesses,
}: {
  facts: TypedFacts
  takesAlias: boolean
  weaknesses: [id: string, label: string][]
}): ReactNode {
  const t = useTranslations()
  const { setFacts, drafts } = useRunActions()
  const text = (name: Exclude<keyof TypedFacts, 'exploited' | 'unread' | 'corrected'>) => ({
    name,
    label: t(`facts.${name}`),
    defaultValue: facts[name] ?? '',
  })
  const unlisted = facts.weakness && !weaknesses.some(([id]) => id === facts.weakness) ? [facts.weakness] : []
  return (
    <DialogButton size="small" icon={<Pencil />} label={t('intel.typeIn')}>
      <ActionForm draft={`${drafts}.facts`} action={(values) => setFacts(factsOf(values))}>
        <p className="text-muted">{t('facts.intro')}</p>
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField {...text('name')} className={takesAlias ? undefined : 'col-span-full'} />
          {takesAlias && <TextField {...text('alias')} />}
          <TextareaField {...text('product')} className="col-span-full [&_textarea]:min-h-9" />
          <TextareaField {...text('versions')} />
          <TextareaField {...text('unaffected')} />
          <TextareaField {...text('fixedIn')} />
          <TextareaField {...text('conditions')} />
          <SelectField
            {...text('weakness')}
            options={[['', t('notice.unrated')], ...unlisted.map((id) => [id, id] as const), ...weaknesses]}
          />
          <TextField {...text('score')} type="number" min={0} max={10} step={0.1} />
          <TextField {...text('noticedOn')} type="date" />
          <TextField {...text('exploitedSince')} type="date" />
        </div>
        <Checkbox label={t('facts.exploited')} name="exploited" defaultChecked={facts.exploited} />
        <TextareaField {...text('indicators')} />
        <TextareaField {...text('fix')} />
      </ActionForm>
    </DialogButton>
  )
}

function factsOf({ score, exploited, ...texts }: FormValues): unknown {
  return { ...texts, score: score ? Number(score) : null, exploited: exploited !== undefined }
}

export function IntelligenceControls(props: ComponentProps<typeof TypeInFacts>): ReactNode {
  const t = useTranslations()
  const { lookUp } = useRunActions()
  const { pending, failure, run } = useAction()
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <TypeInFacts {...props} />
        <Button size="small" busy={pending} onClick={() => run(lookUp)}>
          {!pending && <RefreshCw />}
          {t('intel.again')}
        </Button>
      </div>
      <FailureNote failure={failure} />
    </>
  )
}

export function SettleInTriage({ passages, facts }: { passages: Passage[]; facts: TypedFacts }): ReactNode {
  const { setFacts } = useRunActions()
  const { pending, failure, run } = useAction()
  const save = (change: object): void => run(() => setFacts({ ...facts, ...change }))
  return (
    <>
      <UnreadPassages
        passages={passages}
        settling={{
          flaw: facts,
          disabled: pending,
          onVersions: (versions) => save({ versions }),
          onSettle: (text) => save({ settled: [text] }),
        }}
      />
      <FailureNote failure={failure} />
    </>
  )
}

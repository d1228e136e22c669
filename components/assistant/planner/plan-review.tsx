'use client'

import { GitBranch } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Select, TextField } from '@/components/ui/field'
import { Bullets } from '@/components/ui/lists'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import type { ModelPlan } from '@/lib/assistant/plan/with-model'
import { type Plan, TASK_TYPES, type TaskType } from '@/lib/assistant/planner/model'

export type ShownPlan = Plan & Partial<ModelPlan>

const AS_WRITTEN = 'wrap-anywhere whitespace-pre-wrap'

export function PlanReview({
  plan,
  stale,
  onChange,
  name,
  onName,
  createDraft,
}: {
  plan: ShownPlan
  /** The text has been edited since the plan was made. */
  stale: boolean
  onChange: (plan: ShownPlan) => void
  name: string
  onName: (name: string) => void
  createDraft: (plan: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('planner')
  const say = usePhrase()
  const { pending, failure, run } = useAction()
  const { tasks, conditions, doubts, model, modelFailure } = plan
  const notes = plan.notes.filter((note) => !modelFailure || note !== say(modelFailure))
  const cautions = tasks[0]?.cautions ?? []
  const placed = new Set([...cautions, ...tasks.flatMap(({ remarks }) => remarks ?? [])])
  const unplaced = notes.filter((note) => !placed.has(note))
  const numbers = new Map(tasks.map(({ id }, index) => [id, index + 1]))
  const retype = (id: string, type: TaskType): void =>
    onChange({ ...plan, tasks: tasks.map((task) => (task.id === id ? { ...task, type } : task)) })
  return (
    <div className="space-y-4 p-4">
      {model && <Callout tone="accent">{t('modelUsed', { model })}</Callout>}
      {modelFailure && <Callout tone="warning">{say(modelFailure)}</Callout>}
      {cautions.length > 0 && (
        <Callout tone="warning">
          <p className="font-medium">{t('cautions')}</p>
          <Bullets aria-label={t('cautions')} className={AS_WRITTEN} lines={cautions} />
        </Callout>
      )}
      {tasks.length === 0 ? (
        <Callout tone="warning">{t('noTasks')}</Callout>
      ) : (
        <h2 className="font-semibold">{t('tasks')}</h2>
      )}
      <ol aria-label={t('tasks')} className="divide-y empty:hidden">
        {tasks.map(({ id, type, text, dependsOn, when, stops, remarks }, index) => (
          <li key={id} className="flex items-start gap-3 py-2">
            <span className="min-w-5 text-right text-muted tabular-nums">{index + 1}</span>
            <div className="min-w-0 flex-1">
              <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
              <p className="text-muted text-xs">
                {dependsOn.length > 0
                  ? t('after', { tasks: dependsOn.map((each) => numbers.get(each)).join(', ') })
                  : t('atStart')}
                {!when &&
                  tasks[index - 1]?.when &&
                  ` · ${t(tasks.slice(0, index).some((each) => each.stops) ? 'unlessStopped' : 'eitherWay')}`}
                {stops && ` · ${t('stops')}`}
              </p>
              {when?.map(({ condition, holds }) => {
                const { text: about = '', outcome } = conditions?.find((each) => each.id === condition) ?? {}
                return (
                  <p
                    key={condition}
                    className="wrap-anywhere mt-1 flex items-start gap-1 text-accent text-xs"
                  >
                    <GitBranch className="mt-0.5 size-3 shrink-0" />
                    {t(`when.${outcome ? 'outcome' : 'fact'}.${holds ? 'yes' : 'no'}`, { text: about })}
                  </p>
                )
              })}
              {remarks && (
                <p className="wrap-anywhere mt-1 whitespace-pre-wrap text-muted text-xs">
                  {t('remarks', { text: remarks.join('\n') })}
                </p>
              )}
            </div>
            <Select
              aria-label={t('typeOf', { number: String(index + 1) })}
              className="w-32 shrink-0"
              value={type}
              onChange={(event) => retype(id, event.target.value as TaskType)}
              options={TASK_TYPES.map((each) => [each, t(`types.${each}`)])}
            />
          </li>
        ))}
      </ol>
      {unplaced.length > 0 && (
        <section className="space-y-1">
          <h2 className="font-semibold">{t('notes')}</h2>
          <p className="text-muted text-xs">{t(model ? 'notesWithModel' : 'notesHint')}</p>
          <Bullets aria-label={t('notes')} className={AS_WRITTEN} lines={unplaced} />
        </section>
      )}
      {doubts && (
        <Callout tone="warning">
          <p className="font-medium">{t('doubts.title')}</p>
          <Bullets
            aria-label={t('doubts.title')}
            className="wrap-anywhere space-y-1"
            lines={doubts.map(({ kind, text }) => t(`doubts.${kind}`, { text }))}
          />
        </Callout>
      )}
      {stale && <Callout tone="warning">{t('stale')}</Callout>}
      <FailureNote failure={failure} />
      {tasks.length > 0 && (
        <div className="flex flex-wrap items-end gap-2 border-t pt-4">
          <TextField
            label={t('name')}
            name="name"
            className="flex-1"
            maxLength={200}
            placeholder={t('title')}
            value={name}
            onChange={(event) => onName(event.target.value)}
          />
          <Button
            variant="primary"
            busy={pending}
            disabled={stale}
            onClick={() => run(() => createDraft({ name: name.trim() || null, tasks, notes, conditions }))}
          >
            {t('create')}
          </Button>
        </div>
      )}
    </div>
  )
}

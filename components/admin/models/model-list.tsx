'use client'

import { Sparkles } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import { AddButton, EditButton, RemoveButton } from '@/components/ui/dialog'
import { useAction } from '@/components/ui/use-action'
import { successorOf } from '@/lib/platform/models/catalog/catalog'
import type { TestResult } from '@/lib/platform/models/probe'
import type { ModelInfo } from '@/lib/platform/models/types'
import { type ModelActions, ModelForm } from './model-form'
import { WindowFacts } from './window-facts'

export function ModelList({ models, actions }: { models: ModelInfo[]; actions: ModelActions }): ReactNode {
  const t = useTranslations()
  const add = (
    <AddButton label={t('models.add')}>
      <ModelForm actions={actions} />
    </AddButton>
  )
  return (
    <ListCard
      title={t('settings.lists.models')}
      actions={add}
      empty={{ icon: Sparkles, title: t('models.none'), hint: t('models.noneHint') }}
    >
      {models.map((model) => (
        <ModelRow key={model.id} model={model} actions={actions} />
      ))}
    </ListCard>
  )
}

function ModelRow({ model, actions }: { model: ModelInfo; actions: ModelActions }): ReactNode {
  const t = useTranslations()
  const { pending, failure, run } = useAction()
  // A result speaks only for the settings that it was made with.
  const [tested, setTested] = useState<{ model: ModelInfo; result?: TestResult }>()
  const { id, model: name } = model
  const current = tested?.model === model ? tested : undefined
  const successor = successorOf(model)

  function test(): void {
    setTested({ model })
    run(
      () => actions.test(id),
      (result) => setTested({ model, result }),
    )
  }

  return (
    <li className="space-y-3 px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="wrap-anywhere min-w-0 flex-1 basis-64">
          <p className="flex flex-wrap items-center gap-2 font-medium">
            {name}
            {model.usedAs.map((size) => (
              <Badge key={size} tone="accent">
                {t(`models.${size}`)}
              </Badge>
            ))}
          </p>
          <p className="text-muted text-xs">
            {model.baseUrl} · {t(model.hasKey ? 'models.hasKey' : 'models.noKey')} ·{' '}
            {model.price
              ? t('models.price', { input: model.price.input, output: model.price.output })
              : t('models.noPrice')}
          </p>
        </div>
        <Button size="small" busy={pending} onClick={test}>
          {t('models.test')}
        </Button>
        <EditButton title={t('models.editTitle', { name })}>
          <ModelForm stored={model} actions={actions} />
        </EditButton>
        <RemoveButton effect={t('models.removeEffect', { name })} action={() => actions.remove(id)} />
      </div>
      <WindowFacts {...model} />
      {successor && <Callout tone="warning">{t('models.retired', { name, successor })}</Callout>}
      {current && <FailureNote failure={failure} />}
      {current?.result && (
        <Callout tone={current.result.calledTool ? 'good' : 'warning'}>
          {t(current.result.calledTool ? 'models.answered' : 'models.answeredOnly', {
            ms: current.result.latencyMs,
          })}
        </Callout>
      )}
    </li>
  )
}

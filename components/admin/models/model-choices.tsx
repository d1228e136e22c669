'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Card } from '@/components/ui/card'
import { Checkbox, SelectField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { ModelInfo } from '@/lib/platform/models/types'

export function ModelChoicesCard({
  models,
  summary,
  notices,
  save,
}: {
  models: ModelInfo[]
  summary: boolean
  notices: boolean
  save: (choices: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations()
  const options = models.map(({ id, model, baseUrl }) => [id, `${model} (${new URL(baseUrl).host})`] as const)
  return (
    <Card title={t('models.uses')}>
      <ActionForm
        action={({ large = null, small = null, summary, notices }) =>
          save({ large, small, summary: summary !== undefined, notices: notices !== undefined })
        }
        done={t('common.saved')}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          {(['large', 'small'] as const).map((size) => {
            const chosen = models.find(({ usedAs }) => usedAs.includes(size))?.id
            return (
              <SelectField
                key={`${size} ${chosen}`}
                name={size}
                label={t(`models.${size}`)}
                hint={t(`models.${size}Hint`)}
                options={options}
                defaultValue={chosen}
              />
            )
          })}
        </div>
        <div className="space-y-1">
          <Checkbox name="summary" label={t('models.summary')} defaultChecked={summary} />
          <p className="pl-6 text-muted text-xs">{t('models.summaryHint')}</p>
        </div>
        <div className="space-y-1">
          <Checkbox name="notices" label={t('models.notices')} defaultChecked={notices} />
          <p className="pl-6 text-muted text-xs">{t('models.noticesHint')}</p>
        </div>
      </ActionForm>
    </Card>
  )
}

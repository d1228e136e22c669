'use client'

import { CalendarClock, Webhook, Zap } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { CARD, EmptyState } from '@/components/ui/card'
import { DialogButton } from '@/components/ui/dialog'
import { getJson } from '@/components/ui/outcome'
import { usePolling } from '@/components/ui/use-polling'
import type { TriggerView } from '@/lib/engine/triggers/schemas'
import type { DeclaredInput } from '@/lib/workflow/definition'
import { type TriggerActions, TriggerCard } from './trigger-card'
import { WebhookDetails } from './trigger-details'
import { TriggerForm } from './trigger-form'

const POLL_MS = 2000
const KINDS = [
  { type: 'schedule', label: 'addSchedule', Icon: CalendarClock },
  { type: 'webhook', label: 'addWebhook', Icon: Webhook },
] as const

export function TriggerList({
  workflowId,
  triggers,
  origin,
  inputs,
  actions,
}: {
  workflowId: string
  triggers: TriggerView[]
  origin: string
  inputs: DeclaredInput[]
  /** Null for someone who may only look. */
  actions: TriggerActions | null
}): ReactNode {
  const t = useTranslations('triggers')
  const router = useRouter()
  // Keys that were made on this page. The server never sends one again.
  const [newKeys, setNewKeys] = useState<Record<string, string | undefined>>({})
  const setKey = (id: string, key?: string): void => setNewKeys((keys) => ({ ...keys, [id]: key }))
  const onSaved = ({ id, key }: TriggerView): void => {
    if (key) setKey(id, key)
  }
  usePolling(POLL_MS, async (signal) => {
    const now = await getJson<{ triggers: TriggerView[] }>(`/api/v1/workflows/${workflowId}/triggers`, signal)
    if (now.ok && JSON.stringify(now.value.triggers) !== JSON.stringify(triggers)) router.refresh()
  })
  return (
    <div className="space-y-4">
      <div className="flex flex-wrap items-center gap-2">
        <p className="min-w-60 flex-1 text-muted">{t('intro')}</p>
        {actions &&
          KINDS.map(({ type, label, Icon }) => (
            <DialogButton key={type} label={t(label)} icon={<Icon />}>
              <TriggerForm
                type={type}
                save={(values) => actions.create({ type, ...values })}
                onDone={onSaved}
              />
            </DialogButton>
          ))}
      </div>
      {triggers.length === 0 && (
        <div className={CARD}>
          <EmptyState icon={Zap} title={t('none')} hint={t('noneHint')} />
        </div>
      )}
      {triggers.map((trigger) => (
        <TriggerCard key={trigger.id} trigger={trigger} actions={actions} onSaved={onSaved}>
          {trigger.type === 'webhook' && !trigger.problem && (
            <WebhookDetails
              trigger={trigger}
              origin={origin}
              inputs={inputs}
              newKey={newKeys[trigger.id]}
              hideKey={() => setKey(trigger.id)}
            />
          )}
        </TriggerCard>
      ))}
    </div>
  )
}

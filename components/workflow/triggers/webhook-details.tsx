import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import type { Webhook } from '@/lib/engine/library/trigger-settings'
import { headerOf } from '@/lib/engine/library/webhook-request'
import type { TriggerView } from '@/lib/engine/triggers/schemas'
import type { DeclaredInput } from '@/lib/workflow/definition'
import { Copyable } from './copyable'
import { curlExample } from './curl-example'
import { Row } from './row'

export function WebhookDetails({
  trigger,
  origin,
  inputs,
  newKey,
  hideKey,
}: {
  trigger: TriggerView
  origin: string
  inputs: DeclaredInput[]
  newKey: string | undefined
  hideKey: () => void
}): ReactNode {
  const t = useTranslations('triggers')
  const webhook = trigger.settings as Webhook
  const url = `${origin}${trigger.path}`
  return (
    <>
      {newKey && (
        <Callout tone="accent">
          <div className="space-y-2">
            <p>{t('shownOnce')}</p>
            <Copyable label={t('newKey')} text={newKey} />
            <Button size="small" onClick={hideKey}>
              {t('hideKey')}
            </Button>
          </div>
        </Callout>
      )}
      <Row label={t('address')}>
        <Copyable label={t('address')} text={url} />
      </Row>
      <Row label={t('auth')}>
        {t(`authBy.${webhook.auth}`, { header: headerOf(webhook) })}
        {!trigger.hasKey && <span className="block text-muted">{t('noKeyYet')}</span>}
      </Row>
      {webhook.filter && (
        <Row label={t('filter')}>
          <code className="font-mono">{webhook.filter}</code>
        </Row>
      )}
      <Row label={t('example')}>
        <Copyable label={t('example')} text={curlExample({ url, webhook, inputs, key: newKey })} />
        <p className="mt-1 text-muted text-xs">{t('exampleHint')}</p>
      </Row>
    </>
  )
}

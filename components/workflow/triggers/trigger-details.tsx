import { Check, Copy } from 'lucide-react'
import { useTimeZone, useTranslations } from 'next-intl'
import { type ReactNode, useRef, useState } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { wallClock } from '@/lib/base/time'
import type { Schedule, Webhook } from '@/lib/engine/library/trigger-settings'
import { headerOf } from '@/lib/engine/library/webhook-request'
import type { TriggerView } from '@/lib/engine/triggers/schemas'
import type { DeclaredInput } from '@/lib/workflow/definition'
import { curlExample } from './curl-example'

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

export function ScheduleDetails({ trigger }: { trigger: TriggerView }): ReactNode {
  const t = useTranslations('triggers')
  const ownZone = useTimeZone() ?? 'UTC'
  const { cron, timeZone, intervalSeconds } = trigger.settings as Schedule
  const zone = (cron && timeZone) || ownZone
  const shown = (time: string): string =>
    wallClock(new Date(time), zone)
      .replace('T', ' ')
      .slice(0, cron ? 16 : 19)
  return (
    <>
      <Row label={t('when')}>
        {cron ? (
          <>
            <code className="font-mono">{cron}</code> <span className="text-muted">· {zone}</span>
          </>
        ) : (
          t('every', { seconds: intervalSeconds ?? 0 })
        )}
      </Row>
      {trigger.nextTimes.length > 0 && (
        <Row label={t('next')}>
          <ul className="tabular-nums">
            {trigger.nextTimes.map((time) => (
              <li key={time}>
                <time dateTime={time}>{shown(time)}</time> <span className="text-muted">{zone}</span>
              </li>
            ))}
          </ul>
        </Row>
      )}
    </>
  )
}

export function Row({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <dl className="grid items-baseline gap-x-3 gap-y-0.5 sm:grid-cols-[7rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </dl>
  )
}

export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  const t = useTranslations('triggers')
  const ref = useRef<HTMLPreElement>(null)
  const [copied, setCopied] = useState<string | null>(null)

  // Through the selection, because `navigator.clipboard` is missing on plain HTTP.
  function copy(): void {
    if (ref.current) getSelection()?.selectAllChildren(ref.current)
    if (document.execCommand('copy')) setCopied(text)
  }

  return (
    <figure aria-label={label} className="flex items-start rounded-md border bg-subtle">
      <pre
        ref={ref}
        className="wrap-anywhere min-w-0 flex-1 whitespace-pre-wrap px-2.5 py-1.5 font-mono text-xs"
      >
        {text}
      </pre>
      <IconButton
        label={t(copied === text ? 'copied' : 'copy')}
        onClick={copy}
        onBlur={() => setCopied(null)}
      >
        {copied === text ? <Check /> : <Copy />}
      </IconButton>
    </figure>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { ConfirmButton, DialogButton } from '@/components/ui/dialog'
import { type Outcome, UNREACHABLE } from '@/components/ui/outcome'
import { useClock } from '@/components/ui/use-clock'
import { ValueChange } from '@/components/workflow/history/value-change'
import type { Rules, RulesChange } from '@/lib/assistant/rules/rules'

export function RulesHistory({
  rules,
  history,
  restore,
}: {
  rules: Rules
  history: RulesChange[]
  restore: ((request: unknown) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('rules')
  const clock = useClock()
  return (
    <Card title={t('history')} flush>
      <ul className="max-h-96 divide-y overflow-y-auto">
        {history.map(({ version, restoredFrom, by, at }) => (
          <li key={version} className="flex items-center gap-2 px-4 py-2">
            <p className="wrap-anywhere min-w-0 flex-1">
              {t('version', { version })}
              <span className="block text-muted text-xs">
                {by} · {clock.moment(at)}
                {restoredFrom !== null && ` · ${t('restoredFrom', { version: restoredFrom })}`}
              </span>
            </p>
            {version === rules.version ? (
              <Badge tone="good">{t('current')}</Badge>
            ) : (
              <DialogButton size="small" label={t('compare')} title={t('version', { version })}>
                <Earlier version={version} current={rules.text} />
              </DialogButton>
            )}
            {restore && version !== rules.version && (
              <ConfirmButton
                harmless
                size="small"
                label={t('restore')}
                effect={t('restoreEffect', { version })}
                action={() => restore({ version, baseVersion: rules.version })}
              />
            )}
          </li>
        ))}
      </ul>
    </Card>
  )
}

function Earlier({ version, current }: { version: number; current: string }): ReactNode {
  const t = useTranslations('rules')
  const url = `/api/v1/rules/export?version=${version}`
  const [text, setText] = useState<Outcome<string> | null>(null)
  useEffect(() => {
    fetch(url)
      .then(async (reply) => setText(reply.ok ? { ok: true, value: await reply.text() } : UNREACHABLE))
      .catch(() => setText(UNREACHABLE))
  }, [url])
  if (!text?.ok) return <FailureNote failure={text} />
  return (
    <div className="space-y-3">
      {text.value === current ? (
        <Callout>{t('same')}</Callout>
      ) : (
        <ValueChange name="AGENTS.md" before={text.value} after={current} labels={[t('earlier'), t('now')]} />
      )}
      <a href={url} download className="text-accent underline">
        {t('exportVersion')}
      </a>
    </div>
  )
}

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { TextField } from '@/components/ui/field'
import { JsonView, TextView } from '@/components/ui/json-view'
import { usePhrase } from '@/i18n/use-phrase'
import type { Trial } from '@/lib/engine/runs/trials'

export function TrialResult({
  trial: { output, error, next, log, milliseconds },
}: {
  trial: Trial
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  return (
    <div role="status" className="space-y-2">
      <p className="text-muted text-xs">
        {t('steps.took', { milliseconds: Math.round(milliseconds) })}
        {next.length > 0 && ` · ${t('trial.next', { nodes: next.join(', ') })}`}
      </p>
      {error && <Callout tone="danger">{say(error.messageI18n)}</Callout>}
      {log && <TextView label={t('steps.log')} text={log} />}
      {output != null && <JsonView label={t('steps.output')} value={output} />}
    </div>
  )
}

export function SubjectField({
  value,
  onChange,
}: {
  value: string
  onChange: (value: string) => void
}): ReactNode {
  const t = useTranslations('trial')
  return (
    <TextField
      label={t('subject')}
      hint={t('subjectHint')}
      placeholder="CVE-2021-44228"
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  )
}

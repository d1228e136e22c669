import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge, type Tone } from '@/components/ui/badge'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { GateResult, GateVerdict } from '@/lib/workflow/gate-result'

const TONE_OF: Record<GateVerdict, Tone> = {
  green: 'good',
  red: 'danger',
  fault: 'unknown',
  not_applicable: 'neutral',
  skipped: 'warning',
}
const SHOWN_AT_FIRST = 8

/** For a `flush` card. A `note` says more about one that did not fail. */
export function GateList({ gates }: { gates: (GateResult & { note?: Phrase })[] }): ReactNode {
  const t = useTranslations('gates')
  const say = usePhrase()
  return (
    <ul className="divide-y">
      {gates.map(({ id, title, verdict, checked, failures, reason, note }) => (
        <li key={`${id}:${title.en}`} className="space-y-1 px-4 py-2.5 [overflow-wrap:anywhere]">
          <div className="flex items-baseline gap-3">
            <p className="min-w-0 flex-1 font-medium">{say(title)}</p>
            {checked > 0 && <span className="shrink-0 text-muted text-xs">{t('checked', { checked })}</span>}
            <Badge tone={TONE_OF[verdict]}>{t(`verdicts.${verdict}`)}</Badge>
          </div>
          {note && <p className="text-muted">{say(note)}</p>}
          {reason && <p className="text-muted">{t('reason', { reason })}</p>}
          {failures.length > 0 && <Failures lines={failures.map(say)} />}
        </li>
      ))}
    </ul>
  )
}

function Failures({ lines }: { lines: string[] }): ReactNode {
  const t = useTranslations('gates')
  const rest = lines.slice(SHOWN_AT_FIRST)
  return (
    <>
      <ul className="list-disc space-y-0.5 pl-5">
        {[...new Set(lines.slice(0, SHOWN_AT_FIRST))].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {rest.length > 0 && (
        <details>
          <summary className="text-accent">{t('more', { count: rest.length })}</summary>
          <p className="whitespace-pre-line pl-5">{rest.join('\n')}</p>
        </details>
      )}
    </>
  )
}

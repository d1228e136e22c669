import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { FailureNote } from '@/components/ui/callout'
import { ListCard } from '@/components/ui/card'
import type { Failure } from '@/components/ui/outcome'
import { usePhrase } from '@/i18n/use-phrase'
import type { ReplyFlaw } from '@/lib/triage/notices/unit-reply'

const TONES = { yes: 'warning', no: 'good', unknown: 'unknown' } as const

/** The flaws with nothing left to answer, and what is on record for each. */
export function SettledFlaws({
  flaws,
  refusals,
}: {
  flaws: ReplyFlaw[]
  refusals: Record<string, Failure>
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const settled = flaws.filter(({ open }) => open.length === 0)
  if (settled.length === 0) return null
  return (
    <ListCard title={t('reply.settled')}>
      {settled.map((flaw) => (
        <li key={flaw.runId} className="space-y-1.5 px-4 py-2.5">
          <p className="flex items-start gap-2">
            <span className="wrap-anywhere min-w-0 flex-1 font-medium">
              {flaws.indexOf(flaw) + 1}. {say(flaw.name)}
            </span>
            <Badge tone={TONES[flaw.affected]}>{t(`reply.states.${flaw.affected}`)}</Badge>
          </p>
          {flaw.affected !== 'no' &&
            flaw.settled.map(({ id, prompt, finding }) => (
              <p key={id} className="flex gap-3 text-muted text-xs">
                <span className="flex-1">{say(prompt)}</span>
                <span className="shrink-0 text-ink">
                  {t(finding ? `finding.${finding}` : 'reply.unanswered')}
                </span>
              </p>
            ))}
          <FailureNote failure={refusals[flaw.runId] ?? null} />
        </li>
      ))}
    </ListCard>
  )
}

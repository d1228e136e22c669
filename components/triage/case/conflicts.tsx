import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { MaybeLink } from '@/components/ui/link'
import { usePhrase } from '@/i18n/use-phrase'
import type { TriageCase } from '@/lib/triage/rules/case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'

export function Conflicts({ runId, triage }: { runId: string; triage: TriageCase }): ReactNode {
  const t = useTranslations('verdict')
  const say = usePhrase()
  const { conflicts } = assess(triage)
  if (conflicts.length === 0) return null
  return (
    <Callout tone="danger">
      <p className="font-medium">{t('conflicts')}</p>
      <ul className="mt-1 list-disc space-y-1 pl-5">
        {conflicts.map((conflict) => {
          const text = say(explainConflict(conflict))
          return (
            <li key={text}>
              <MaybeLink
                href={conflict.unit && `/runs/${runId}?tab=units&unit=${conflict.unit.id}`}
                className="hover:underline"
              >
                {text}
              </MaybeLink>
            </li>
          )
        })}
      </ul>
    </Callout>
  )
}

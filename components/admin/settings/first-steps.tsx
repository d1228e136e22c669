import { ChevronRight, CircleCheck, CircleDashed } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { ListCard } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { settingsPath } from './settings-pages'

const STEPS = {
  first: ['letterhead', 'intelligence', 'people'],
  later: ['notifications', 'detection', 'models'],
} as const

export type StepsTaken = Record<(typeof STEPS)[keyof typeof STEPS][number], boolean>

/** What a new admin should set up, in order. */
export function FirstSteps({ taken }: { taken: StepsTaken }): ReactNode {
  const t = useTranslations('firstSteps')
  return (
    <>
      <p className="text-muted">{t('intro')}</p>
      {(['first', 'later'] as const).map((part) => (
        <ListCard key={part} title={t(part)} className="overflow-hidden">
          {STEPS[part].map((step) => (
            <li key={step}>
              <Link
                href={settingsPath(step)}
                className="flex items-center gap-3 px-4 py-3 -outline-offset-2 hover:bg-subtle/60"
              >
                {taken[step] ? (
                  <CircleCheck className="size-5 shrink-0 text-good" />
                ) : (
                  <CircleDashed className="size-5 shrink-0 text-muted" />
                )}
                <span className="min-w-0 flex-1">
                  <span className="flex flex-wrap items-center gap-x-2 font-medium">
                    {t(`${step}.name`)}
                    {taken[step] && <Badge tone="good">{t('done')}</Badge>}
                  </span>
                  <span className="text-muted">{t(`${step}.why`)}</span>
                </span>
                <ChevronRight className="size-4 shrink-0 text-muted" />
              </Link>
            </li>
          ))}
        </ListCard>
      ))}
      <Link href={settingsPath('health')} className="inline-block text-accent underline">
        {t('health')}
      </Link>
    </>
  )
}

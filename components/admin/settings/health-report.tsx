'use client'

import { RefreshCw } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useTransition } from 'react'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Bullets, DetailsList } from '@/components/ui/lists'
import type { Outcome } from '@/components/ui/outcome'
import { GateList } from '@/components/workflow/gates/gate-list'
import { usePhrase } from '@/i18n/use-phrase'
import type { Health } from '@/lib/ops/health/doctor'

const TONE_OF = { green: 'good', red: 'danger', fault: 'unknown' } as const

export function HealthReport({
  health: { verdict, build, checks },
  forget,
}: {
  health: Health
  forget: () => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('health')
  const say = usePhrase()
  const router = useRouter()
  const [pending, startTransition] = useTransition()
  const checkAgain = (): void =>
    startTransition(async () => {
      await forget()
      startTransition(() => router.refresh())
    })
  const causes = checks.filter((check) => check.verdict === verdict)
  const facts: [string, string][] = [
    [t('version'), build.version],
    [t('commit'), build.commit === 'unknown' ? t('trees.unknown') : build.commit],
    [t('tree'), t(`trees.${build.tree}`)],
  ]
  return (
    <>
      <div className="flex items-start gap-3">
        <Callout tone={pending ? 'neutral' : TONE_OF[verdict]} className="flex-1">
          {t(pending ? 'running' : verdict)}
          {!pending && verdict !== 'green' && <Bullets lines={causes.map(({ title }) => say(title))} />}
        </Callout>
        <Button disabled={pending} onClick={checkAgain}>
          <RefreshCw className={pending ? 'animate-spin' : undefined} />
          {t('run')}
        </Button>
      </div>
      {[...new Set(checks.map(({ group }) => group))].map((group) => (
        <Card key={group} title={t(`groups.${group}`)} flush>
          <GateList gates={checks.filter((check) => check.group === group)} />
        </Card>
      ))}
      <Card title={t('build')}>
        <DetailsList rows={facts} />
      </Card>
    </>
  )
}

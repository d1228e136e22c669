'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { DetailsList } from '@/components/ui/lists'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import type { PythonStatus } from '@/lib/platform/sandbox/status'

export function CodeStatus({
  status: { available, reason, version, executable, confined },
  check,
}: {
  status: PythonStatus
  check: () => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('sandbox')
  const say = usePhrase()
  const { pending, failure, run } = useAction()
  return (
    <Card
      title="Python"
      actions={
        <Button size="small" busy={pending} onClick={() => run(check)}>
          {t('check')}
        </Button>
      }
    >
      {available ? (
        <>
          <Callout tone={confined ? 'good' : 'warning'}>{t(confined ? 'confined' : 'notConfined')}</Callout>
          <DetailsList
            rows={[
              [t('version'), version],
              [t('program'), executable],
            ]}
          />
        </>
      ) : (
        <Callout tone="danger">
          <p className="font-medium">{t('unavailable')}</p>
          <p className="break-words">{reason && say(reason)}</p>
        </Callout>
      )}
      <FailureNote failure={failure} />
      <p className="text-muted text-xs">{t('checkedHere')}</p>
    </Card>
  )
}

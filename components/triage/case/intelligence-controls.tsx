'use client'

import { RefreshCw } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ComponentProps, ReactNode } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { useAction } from '@/components/ui/use-action'
import { TypeInFacts } from './type-in-facts'

export function IntelligenceControls(props: ComponentProps<typeof TypeInFacts>): ReactNode {
  const t = useTranslations()
  const { lookUp } = useRunActions()
  const { pending, failure, run } = useAction()
  return (
    <>
      <div className="flex flex-wrap gap-2">
        <TypeInFacts {...props} />
        <Button size="small" busy={pending} onClick={() => run(lookUp)}>
          {!pending && <RefreshCw />}
          {t('intel.again')}
        </Button>
      </div>
      <FailureNote failure={failure} />
    </>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useRunActions } from '@/components/triage/run/run-actions'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { useAction } from '@/components/ui/use-action'
import type { Passage } from '@/lib/evidence/model/passage'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import { suggestRanges } from '@/lib/evidence/notices/suggest-ranges'
import { UnreadPassages } from './unread-passages'

export function SettleInTriage({ passages, facts }: { passages: Passage[]; facts: TypedFacts }): ReactNode {
  const t = useTranslations('notices')
  const { setFacts } = useRunActions()
  const { pending, failure, run } = useAction()
  const save = (change: object): void => run(() => setFacts({ ...facts, ...change }))
  return (
    <>
      <UnreadPassages
        passages={passages}
        controls={(passage) => {
          const ranges = suggestRanges(passage, facts.product)
          const versions = [facts.versions, ranges].filter(Boolean).join('\n')
          return (
            <>
              {ranges && (
                <Button
                  size="small"
                  className="h-auto min-h-7 max-w-full whitespace-normal"
                  disabled={pending}
                  onClick={() => save({ versions })}
                >
                  {t('addRanges', { ranges })}
                </Button>
              )}
              <Button size="small" disabled={pending} onClick={() => save({ settled: [passage.text] })}>
                {t('settle')}
              </Button>
            </>
          )
        }}
      />
      <FailureNote failure={failure} />
    </>
  )
}

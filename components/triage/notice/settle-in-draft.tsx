import { useTranslations } from 'next-intl'
import { type ReactNode, useDeferredValue, useMemo } from 'react'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { suggestRanges } from '@/lib/evidence/notices/suggest-ranges'
import { type Flaw, findUnread } from '@/lib/triage/notices/confirmation'
import { UnreadPassages } from './unread-passages'

/** All that keeps a flaw's ranges from clearing a host, as the server will find it on confirmation. */
export function SettleInDraft({
  flaw,
  reading,
  onChange,
}: {
  flaw: Flaw
  reading: NoticeReading
  onChange: (change: Pick<Partial<Flaw>, 'versions' | 'settled'>) => void
}): ReactNode {
  const t = useTranslations('notices')
  const { product, versions, settled = [] } = flaw
  // A long list takes a while to check, and typing must not wait for that.
  const checked = useDeferredValue(flaw)
  const unread = useMemo(() => findUnread(checked, reading), [checked, reading])
  const unreadable = useMemo(() => claimsOfTyped(checked, ['']), [checked])
    .flatMap(({ affected }) => affected)
    .flatMap((range) => (range.kind === 'unreadable' ? range.text : []))
  return (
    <>
      <UnreadPassages
        passages={unread}
        controls={(passage) => {
          const ranges = suggestRanges(passage, product)
          return (
            <>
              {ranges && (
                <Button
                  size="small"
                  className="h-auto min-h-7 max-w-full whitespace-normal"
                  onClick={() => onChange({ versions: [versions, ranges].filter(Boolean).join('\n') })}
                >
                  {t('addRanges', { ranges })}
                </Button>
              )}
              <Button size="small" onClick={() => onChange({ settled: [...settled, passage.text] })}>
                {t('settle')}
              </Button>
            </>
          )
        }}
      />
      {unreadable.length > 0 && (
        <Callout tone="unknown" className="col-span-full">
          <p>{t('unreadable')}</p>
          <blockquote className="mt-1 whitespace-pre-line break-words border-l-2 pl-2">
            {[...new Set(unreadable)].join('\n')}
          </blockquote>
        </Callout>
      )}
      {settled.length > 0 && (
        <p className="col-span-full flex items-center gap-2 text-muted">
          {t('settled', { count: settled.length })}
          <Button size="small" variant="ghost" onClick={() => onChange({ settled: settled.slice(0, -1) })}>
            {t('unsettle')}
          </Button>
        </p>
      )}
    </>
  )
}

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { cn } from '@/components/ui/cn'
import type { Timeline } from '@/lib/triage/rules/searches/timeline'

/** A day that was not searched is tinted, so that it does not pass for a quiet one. */
export function HitTimeline({ bars }: { bars: Timeline }): ReactNode {
  const t = useTranslations('searches')
  const [from = '', to = ''] = [bars[0]?.from, bars.at(-1)?.to]
  const peak = Math.max(...bars.map(({ count }) => count))
  if (bars.length < 2) return null
  return (
    <div className="max-w-md">
      <div role="img" aria-label={t('timeline', { from, to })} className="flex h-7 border-edge border-b">
        {bars.map((bar) => (
          <div
            key={bar.from}
            title={`${bar.from}${bar.to === bar.from ? '' : ` – ${bar.to}`}: ${bar.isOpen && bar.count === 0 ? t('uncovered') : bar.count}`}
            className={cn('flex min-w-0 flex-1 items-end justify-center', bar.isOpen && 'bg-unknown/10')}
          >
            {bar.count > 0 && (
              <div
                className={cn('w-4/5 max-w-3 rounded-t-xs', bar.succeeded > 0 ? 'bg-danger' : 'bg-warning')}
                style={{ height: `${Math.max(12, (100 * bar.count) / peak)}%` }}
              />
            )}
          </div>
        ))}
      </div>
      <p className="flex justify-between gap-2 text-muted text-xs tabular-nums">
        <span>{from}</span>
        <span>{t('peak', { count: peak })}</span>
        <span>{to}</span>
      </p>
    </div>
  )
}

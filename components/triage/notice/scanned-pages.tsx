import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { CARD } from '@/components/ui/card'
import { ScrollBox } from '@/components/ui/scroll-box'
import type { Scan } from '@/lib/evidence/notices/text/notice-text'

/** Ids, and versions with the signs before them. */
const TO_COMPARE = /((?:CVE|XVE|CNN?VD)-[\d-]+|(?:[<>≤≥]=? ?)?\d+(?:\.[\dx*]+)+)/i

/** Each picture that text was recognised in, with that text beside it. */
export function ScannedPages({
  notice: { id, scans = [] },
  open,
}: {
  notice: { id: string; scans?: Scan[] }
  open?: boolean
}): ReactNode {
  const t = useTranslations('notices.scans')
  if (scans.length === 0) return null
  return (
    <details open={open} className={CARD}>
      <summary className="px-4 py-2.5">
        <span className="font-semibold">{t('title', { count: scans.length })}</span>{' '}
        <span className="text-muted">{t('hint')}</span>
      </summary>
      {scans.map(({ number, text }) => {
        const address = `/api/v1/notices/${id}/scans/${number}`
        return (
          <div key={number} className="grid gap-3 border-t p-3 md:grid-cols-[3fr_2fr]">
            <ScrollBox className="max-h-[70vh] rounded-md border">
              {/* biome-ignore lint/performance/noImgElement: the optimiser would fetch it without the session */}
              <img src={address} alt={t('picture', { number })} loading="lazy" className="min-h-40 w-full" />
            </ScrollBox>
            <ScrollBox className="max-h-[70vh] whitespace-pre-wrap break-words rounded-md bg-subtle p-3 leading-7">
              <Marked text={text} />
            </ScrollBox>
          </div>
        )
      })}
    </details>
  )
}

function Marked({ text }: { text: string }): ReactNode {
  return text.split(TO_COMPARE).map((part, place) =>
    place % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the text never changes
      <mark key={place} className="rounded-sm bg-note px-0.5 font-semibold text-ink">
        {part}
      </mark>
    ),
  )
}

import { useTranslations } from 'next-intl'
import { Fragment, type ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { usePhrase } from '@/i18n/use-phrase'
import type { Passage } from '@/lib/evidence/model/passage'
import { suggestRanges } from '@/lib/evidence/notices/suggest-ranges'
import { RECOGNISED } from '@/lib/evidence/notices/text/notice-text'

/** Characters shown on each side of the versions in a long passage. */
const CONTEXT = 80

interface Settling {
  /** The flaw's product and ranges, as they stand. */
  flaw: { product?: string | null; versions?: string | null }
  disabled?: boolean
  onVersions(versions: string): void
  onSettle(text: string): void
}

/** What a notice says beyond a flaw's ranges. With `settling`, each passage has its buttons. */
export function UnreadPassages({
  passages,
  settling,
}: {
  passages: Passage[]
  settling?: Settling
}): ReactNode {
  const t = useTranslations('notices')
  const say = usePhrase()
  if (passages.length === 0) return null
  return (
    <Callout tone="unknown" className="col-span-full">
      <p className="font-medium">{t('unread', { count: passages.length })}</p>
      <p>{t('unreadHint')}</p>
      <ul className="mt-2 space-y-3">
        {passages.map((passage) => (
          <li key={passage.text} className="space-y-1.5">
            <blockquote className="break-words border-l-2 pl-2">
              {passage.note ? say(passage.note) : <Marked passage={passage} />}
            </blockquote>
            {settling && <SettleButtons passage={passage} {...settling} />}
          </li>
        ))}
      </ul>
    </Callout>
  )
}

function SettleButtons({
  passage,
  flaw,
  disabled,
  onVersions,
  onSettle,
}: Settling & { passage: Passage }): ReactNode {
  const t = useTranslations('notices')
  const ranges = suggestRanges(passage, flaw.product ?? null)
  return (
    <div className="flex flex-wrap gap-2">
      {ranges && (
        <Button
          size="small"
          className="h-auto min-h-7 max-w-full whitespace-normal"
          disabled={disabled}
          onClick={() => onVersions([flaw.versions, ranges].filter(Boolean).join('\n'))}
        >
          {t('addRanges', { ranges })}
        </Button>
      )}
      <Button size="small" disabled={disabled} onClick={() => onSettle(passage.text)}>
        {t(passage.text === RECOGNISED.en ? 'compared' : 'settle')}
      </Button>
    </div>
  )
}

function Marked({ passage: { text, marks } }: { passage: Passage }): ReactNode {
  const start = Math.max((marks[0]?.at ?? 0) - CONTEXT, 0)
  // A branch is marked as 4.0.x, also where the notice writes 4.0系列.
  const ends = marks.map(
    ({ at, text: written }) => at + written.length - (text.startsWith(written, at) ? 0 : 2),
  )
  const last = ends.at(-1) ?? 0
  return (
    <>
      {start > 0 && '…'}
      {marks.map(({ at }, index) => (
        <Fragment key={at}>
          {text.slice(ends[index - 1] ?? start, at)}
          <mark className="rounded-sm bg-note px-0.5 font-semibold text-ink">
            {text.slice(at, ends[index])}
          </mark>
        </Fragment>
      ))}
      {text.slice(last, last + CONTEXT)}
      {text.length > last + CONTEXT && '…'}
    </>
  )
}

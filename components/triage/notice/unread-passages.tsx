import { useTranslations } from 'next-intl'
import { Fragment, type ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { usePhrase } from '@/i18n/use-phrase'
import type { Passage } from '@/lib/evidence/model/passage'

/** Characters shown on each side of the versions in a long passage. */
const CONTEXT = 80

/** What a notice says beyond a flaw's ranges. `controls` gives each passage its buttons. */
export function UnreadPassages({
  passages,
  controls,
}: {
  passages: Passage[]
  controls?: (passage: Passage) => ReactNode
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
            {controls && <div className="flex flex-wrap gap-2">{controls(passage)}</div>}
          </li>
        ))}
      </ul>
    </Callout>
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

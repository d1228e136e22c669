import { Plus, Undo2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import { Button } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { ScrollBox } from '@/components/ui/scroll-box'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import { findLookalikes, LIKENESSES, mergeFlaws } from '@/lib/triage/notices/merge-flaws'
import { BLANK_FLAW, type FlawDraft, listReadPlaces, toDraft, toFlaw, withAdded } from './flaw-drafts'
import { FLAW_CELL, FlawRow } from './flaw-row'

/** The flaws of a notice, a row each, to correct, merge, drop and add to. */
export function FlawTable({
  drafts,
  sent = drafts,
  started = [],
  reading,
  text,
  onChange,
}: {
  drafts: FlawDraft[]
  /** Those of them that will be sent. */
  sent?: FlawDraft[]
  /** The places of the confirmed flaws that have a triage. */
  started?: number[]
  reading: NoticeReading
  text: string
  onChange: (drafts: FlawDraft[]) => void
}): ReactNode {
  const t = useTranslations()
  // Only until the next edit, which going back would lose.
  const [undo, setUndo] = useState<{ drafts: FlawDraft[]; label: string } | null>(null)
  const written = drafts.map(({ ids }) => ids).join('\n')
  const lookalikes = useMemo(
    () =>
      findLookalikes(written.split('\n').map((ids) => ({ ids: [ids] }))).toSorted(
        (a, b) => LIKENESSES.indexOf(a.likeness) - LIKENESSES.indexOf(b.likeness),
      ),
    [written],
  )
  const labels = drafts.map((draft, at): [string, string] => [
    String(draft.key),
    [draft.name, draft.ids].filter(Boolean).join(' ') || t('notices.flaw', { number: at + 1 }),
  ])

  function change(next: FlawDraft[], label?: string): void {
    setUndo(label ? { drafts, label } : null)
    onChange(next)
  }

  function merge(draft: FlawDraft, key: number): void {
    const into = drafts.find((each) => each.key === key)
    if (!into) return
    const merged = toDraft(mergeFlaws(toFlaw(into), toFlaw(draft), reading), {
      key,
      read: [into, draft].flatMap(listReadPlaces),
      from: [into, draft].flatMap(({ from = [] }) => from),
    })
    change(
      drafts.flatMap((each) => (each === draft ? [] : each === into ? merged : each)),
      t('notices.undoMerge'),
    )
  }

  return (
    <div className="space-y-2">
      <ScrollBox className="rounded-md border">
        <table className="w-full min-w-2xl table-fixed">
          <caption className="sr-only">{t('notices.flaws')}</caption>
          <thead className="text-muted text-xs [&_th]:font-medium">
            <tr>
              <th className="w-8">
                <span className="sr-only">{t('notices.start')}</span>
              </th>
              <th className={cn(FLAW_CELL, 'w-[36%] pl-7')}>{t('grid.flaw')}</th>
              <th className={cn(FLAW_CELL, 'w-[18%]')}>{t('notices.product')}</th>
              <th className={FLAW_CELL}>{t('notices.versions')}</th>
              <th className={cn(FLAW_CELL, 'w-22')}>{t('notice.rating')}</th>
              <th className="w-11">
                <span className="sr-only">{t('common.remove')}</span>
              </th>
            </tr>
          </thead>
          {drafts.map((draft, at) => {
            const alike = lookalikes.find(({ places }) => places[1] === at)
            const like = alike && drafts[alike.places[0]]
            return (
              <FlawRow
                key={draft.key}
                draft={draft}
                reading={reading}
                number={at + 1}
                path={`flaws.${sent.indexOf(draft)}`}
                isStarted={started.some((place) => draft.from?.includes(place))}
                others={labels.toSpliced(at, 1)}
                lookalike={like && { key: like.key, id: alike.ids[0], likeness: alike.likeness }}
                onChange={(members) => change(drafts.with(at, { ...draft, ...members }))}
                onMerge={(key) => merge(draft, key)}
                onRemove={() => change(drafts.toSpliced(at, 1), t('notices.undoRemove'))}
              />
            )
          })}
        </table>
      </ScrollBox>
      <div className="flex flex-wrap items-start gap-x-3 gap-y-2">
        <Button size="small" onClick={() => change(withAdded(drafts, BLANK_FLAW, reading))}>
          <Plus />
          {t('notices.addFlaw')}
        </Button>
        {undo && (
          <Button size="small" onClick={() => change(undo.drafts)}>
            <Undo2 />
            {undo.label}
          </Button>
        )}
        <details className="min-w-0 open:basis-full">
          <summary className="w-fit py-1 text-muted hover:text-ink">{t('notices.wholeText')}</summary>
          <ScrollBox className="mt-1 max-h-96 whitespace-pre-wrap rounded-md bg-subtle p-3">{text}</ScrollBox>
        </details>
      </div>
    </div>
  )
}

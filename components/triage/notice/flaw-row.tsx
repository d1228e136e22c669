import { ChevronRight, Merge, Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useDeferredValue, useMemo, useState } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button, IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { Select } from '@/components/ui/field'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import type { Likeness } from '@/lib/triage/notices/merge-flaws'
import { type FlawDraft, listReadPlaces, toFlaw } from './flaw-drafts'
import { FlawFields, findDoubts, passagesOf } from './flaw-fields'

export const FLAW_CELL = 'px-2 py-1.5 text-left align-top'

interface FlawRowProps {
  draft: FlawDraft
  reading: NoticeReading
  number: number
  /** Its place in what is sent. */
  path: string
  /** It has a triage, which only dropping it ends. */
  isStarted: boolean
  /** The flaws that it can be merged into, by key. */
  others: [key: string, label: string][]
  /** An earlier flaw of which it may be a slip. */
  lookalike?: { key: number; id: string; likeness: Likeness }
  onChange(change: Partial<FlawDraft>): void
  onMerge(into: number): void
  onRemove(): void
}

/** One line of the table, which says what is in doubt. Its fields open beneath it. */
export function FlawRow(props: FlawRowProps): ReactNode {
  const { draft, reading, number, isStarted, others, lookalike, onChange, onMerge } = props
  const t = useTranslations()
  // A long list takes a while to check, and typing must not wait for that.
  const checked = useDeferredValue(draft)
  const doubts = useMemo(() => findDoubts(toFlaw(checked), reading), [checked, reading])
  const { ids } = toFlaw(draft)
  const hasDoubts = doubts.unread.length + doubts.unreadable.length > 0
  const [isOpen, setOpen] = useState((!draft.name && ids.length === 0) || (hasDoubts && others.length === 0))
  const read = listReadPlaces(draft).flatMap((place) => reading.flaws[place] ?? [])
  const isBackground = read.length > 0 && read.every(({ background }) => background)
  const title = t('notices.flaw', { number })
  const unlisted = ids.slice(1).filter((id) => id.split('-')[0] === ids[0]?.split('-')[0])
  return (
    <tbody className={cn('border-t', isOpen && 'bg-subtle/50')}>
      <tr>
        <td className={FLAW_CELL}>
          <input
            type="checkbox"
            aria-label={title}
            className="mt-1 size-4"
            checked={draft.start}
            disabled={isStarted}
            onChange={({ target }) => onChange({ start: target.checked })}
          />
        </td>
        <th scope="row" className={cn(FLAW_CELL, 'font-normal')}>
          <button
            type="button"
            aria-expanded={isOpen}
            className="group flex min-h-6 w-full gap-1 text-left"
            onClick={() => setOpen(!isOpen)}
          >
            <ChevronRight className={cn('mt-0.5 size-4 shrink-0 text-muted', isOpen && 'rotate-90')} />
            <span className="wrap-anywhere min-w-0">
              <span className="font-medium group-hover:text-accent">{draft.name || ids[0] || title}</span>{' '}
              <span className="block text-muted text-xs">{ids.slice(draft.name ? 0 : 1).join(' · ')}</span>
            </span>
          </button>
          <div className="flex flex-wrap items-center gap-1 pl-5 text-muted text-xs">
            {isBackground && <Badge>{t('notices.background')}</Badge>}
            {!draft.start && (isBackground ? passagesOf(...(read[0]?.ids ?? [])) : t('notices.unticked'))}
            {unlisted.length > 0 && draft.merged && t('notices.firstIdOnly', { id: ids[0] ?? '' })}
            {lookalike && (
              <>
                <span className="text-warning">
                  {t(`notices.alike.${lookalike.likeness}`, { id: lookalike.id })}
                </span>
                <Button size="small" className="h-6 px-1.5 text-xs" onClick={() => onMerge(lookalike.key)}>
                  <Merge />
                  {t('notices.merge')}
                </Button>
              </>
            )}
          </div>
        </th>
        <td className={FLAW_CELL}>
          <Lines text={draft.product} missing={t('notices.noneRead')} />
        </td>
        <td className={FLAW_CELL}>
          <Lines text={draft.versions} missing={t('notices.noneRead')} />
          {draft.conditions && <p className="line-clamp-1 text-muted text-xs">{draft.conditions}</p>}
          {draft.start && hasDoubts && !isOpen && (
            <button
              type="button"
              className="flex min-h-6 flex-wrap items-center gap-1"
              onClick={() => setOpen(true)}
            >
              {doubts.unread.length > 0 && (
                <Badge tone="unknown">{t('notices.toSettle', { count: doubts.unread.length })}</Badge>
              )}
              {doubts.unreadable.length > 0 && <Badge tone="unknown">{t('notices.notWhole')}</Badge>}
            </button>
          )}
        </td>
        <td className={FLAW_CELL}>
          {draft.rating && t(`notice.ratings.${draft.rating}`)}
          {draft.exploited && <p className="text-danger text-xs">{t('notices.exploited')}</p>}
        </td>
        <td className={FLAW_CELL}>
          <IconButton label={t('notices.removeFlaw', { number })} onClick={props.onRemove}>
            <Trash2 />
          </IconButton>
        </td>
      </tr>
      {isOpen && (
        <tr>
          <td colSpan={6} className="px-3 pb-3">
            <fieldset aria-label={title} className="min-w-0 space-y-3">
              <FlawFields draft={draft} read={read} doubts={doubts} path={props.path} onChange={onChange} />
              {others.length > 0 && <MergeInto others={others} onMerge={onMerge} />}
            </fieldset>
          </td>
        </tr>
      )}
    </tbody>
  )
}

function MergeInto({ others, onMerge }: Pick<FlawRowProps, 'others' | 'onMerge'>): ReactNode {
  const t = useTranslations('notices')
  const [into, setInto] = useState('')
  return (
    <div className="flex items-center gap-2">
      <Select
        aria-label={t('mergeInto')}
        className="h-7 w-80"
        value={into}
        options={[['', t('mergeInto')], ...others]}
        onChange={({ target }) => setInto(target.value)}
      />
      <Button
        size="small"
        disabled={!others.some(([key]) => key === into)}
        onClick={() => onMerge(Number(into))}
      >
        <Merge />
        {t('merge')}
      </Button>
    </div>
  )
}

const LINES_SHOWN = 2

function Lines({ text, missing }: { text: string | null; missing: string }): ReactNode {
  const t = useTranslations('notices')
  const lines = (text ?? '').split('\n').filter((line) => line.trim())
  if (lines.length === 0) return <span className="text-muted">{missing}</span>
  return (
    <p className="wrap-anywhere whitespace-pre-line">
      {lines.slice(0, LINES_SHOWN).join('\n')}{' '}
      {lines.length > LINES_SHOWN && (
        <span className="whitespace-nowrap text-muted text-xs">
          {t('moreLines', { count: lines.length - LINES_SHOWN })}
        </span>
      )}
    </p>
  )
}

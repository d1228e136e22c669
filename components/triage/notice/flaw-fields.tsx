import { useTranslations } from 'next-intl'
import { Fragment, type ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { ScrollBox } from '@/components/ui/scroll-box'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import type { Passage } from '@/lib/evidence/model/passage'
import { RATINGS, type Rating } from '@/lib/evidence/model/typed-facts'
import type { FlawReading, Found, NoticeReading } from '@/lib/evidence/notices/read/reading'
import { type Flaw, findUnread } from '@/lib/triage/notices/confirmation'
import type { FlawDraft } from './flaw-drafts'
import { UnreadPassages } from './unread-passages'

const LISTS = [
  ['product', 'products'],
  ['versions', 'versions'],
  ['unaffected', 'unaffected'],
  ['conditions', 'conditions'],
  ['fixedIn', 'fixedIn'],
  ['fix', 'fix'],
  ['indicators', 'indicators'],
] as const

/** All that keeps a flaw's ranges from clearing a host, as the server will find it. */
export interface Doubts {
  unread: Passage[]
  unreadable: string[]
}

export function findDoubts(flaw: Flaw, reading: NoticeReading): Doubts {
  const unreadable = claimsOfTyped(flaw, [''])
    .flatMap(({ affected }) => affected)
    .flatMap((range) => (range.kind === 'unreadable' ? range.text : []))
  return { unread: findUnread(flaw, reading), unreadable: [...new Set(unreadable)] }
}

export function FlawFields({
  draft,
  read,
  doubts,
  path,
  onChange,
}: {
  draft: FlawDraft
  /** What it was read from, whose passages are shown. */
  read: FlawReading[]
  doubts: Doubts
  /** Its place in what is sent. */
  path: string
  onChange: (change: Partial<FlawDraft>) => void
}): ReactNode {
  const t = useTranslations()
  return (
    <div className="grid gap-3 sm:grid-cols-3">
      <TextField
        label={t('notices.name')}
        data-field={`${path}.name`}
        hint={passagesOf(...read.map(({ name }) => name))}
        value={draft.name ?? ''}
        onChange={({ target }) => onChange({ name: target.value })}
      />
      <TextField
        label={t('notices.ids')}
        data-field={`${path}.ids`}
        hint={passagesOf(...read.flatMap(({ ids }) => ids))}
        value={draft.ids}
        onChange={({ target }) => onChange({ ids: target.value })}
      />
      <div className="min-w-0 space-y-1">
        <SelectField
          label={t('notice.rating')}
          value={draft.rating ?? ''}
          options={[
            ['', t('notice.unrated')],
            ...RATINGS.map((rating) => [rating, t(`notice.ratings.${rating}`)] as const),
          ]}
          onChange={({ target }) => onChange({ rating: (target.value || null) as Rating | null })}
        />
        <Checkbox
          label={t('notice.exploited')}
          checked={draft.exploited}
          onChange={({ target }) => onChange({ exploited: target.checked })}
        />
        <div className="text-muted text-xs">
          {passagesOf(...read.flatMap(({ rating, exploited }) => [rating, exploited]))}
        </div>
      </div>
      {LISTS.map(([key, source], at) => (
        <Fragment key={key}>
          <TextareaField
            label={t(`notices.${key}`)}
            data-field={`${path}.${key}`}
            note={at < 3 ? t('notices.perLine') : undefined}
            hint={passagesOf(
              ...read
                .flatMap((each) => each[source] ?? [])
                .filter(({ value, passage }) => value !== passage || at < 3),
            )}
            className={key === 'indicators' ? 'col-span-full [&_textarea]:min-h-9' : '[&_textarea]:min-h-9'}
            value={draft[key] ?? ''}
            onChange={({ target }) => onChange({ [key]: target.value })}
          />
          {key === 'unaffected' && <SettleInDraft draft={draft} doubts={doubts} onChange={onChange} />}
        </Fragment>
      ))}
    </div>
  )
}

function SettleInDraft({
  draft,
  doubts: { unread, unreadable },
  onChange,
}: {
  draft: FlawDraft
  doubts: Doubts
  onChange: (change: Pick<Partial<Flaw>, 'versions' | 'settled'>) => void
}): ReactNode {
  const t = useTranslations('notices')
  const { settled = [] } = draft
  return (
    <>
      <UnreadPassages
        passages={unread}
        settling={{
          flaw: draft,
          onVersions: (versions) => onChange({ versions }),
          onSettle: (text) => onChange({ settled: [...settled, text] }),
        }}
      />
      {unreadable.length > 0 && (
        <Callout tone="unknown" className="col-span-full">
          <p>{t('unreadable')}</p>
          <blockquote className="mt-1 whitespace-pre-line break-words border-l-2 pl-2">
            {unreadable.join('\n')}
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

/** The words of the notice that a value came from. `null` when there are none, so that a field shows no hint. */
export function passagesOf(...found: (Found<unknown> | null | undefined)[]): ReactNode {
  const passages = [...new Set(found.flatMap((each) => each?.passage ?? []))]
  if (passages.length === 0) return null
  return (
    <blockquote className="whitespace-pre-line border-l-2 pl-2">
      <ScrollBox className="max-h-24">{passages.join('\n')}</ScrollBox>
    </blockquote>
  )
}

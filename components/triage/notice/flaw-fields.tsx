import { Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Fragment, type ReactNode, useDeferredValue, useMemo } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button, IconButton } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { cn } from '@/components/ui/cn'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { ScrollBox } from '@/components/ui/scroll-box'
import { claimsOfTyped } from '@/lib/evidence/matching/typed-claims'
import { RATINGS, type Rating } from '@/lib/evidence/model/typed-facts'
import type { Found, NoticeReading } from '@/lib/evidence/notices/read/reading'
import { type Flaw, findUnread } from '@/lib/triage/notices/confirmation'
import { UnreadPassages } from './unread-passages'

export interface FlawDraft extends Omit<Flaw, 'ids'> {
  /** Its place among the flaws that were read. One that the analyst added lies beyond them. */
  key: number
  ids: string
}

const LISTS = [
  ['product', 'products'],
  ['versions', 'versions'],
  ['unaffected', 'unaffected'],
  ['fix', 'fix'],
  ['indicators', 'indicators'],
] as const

export function toFlaw({ key: _key, ids, ...flaw }: FlawDraft): Flaw {
  return { ...flaw, ids: ids.split(/[\s,，、;；]+/).filter(Boolean) }
}

export function FlawFields({
  draft,
  reading,
  number,
  path,
  onChange,
  onRemove,
}: {
  draft: FlawDraft
  reading: NoticeReading
  number: number
  /** Its place in what is sent. */
  path: string
  onChange: (change: Partial<FlawDraft>) => void
  onRemove: () => void
}): ReactNode {
  const t = useTranslations()
  const { start } = draft
  const read = reading.flaws[draft.key]
  const flaw = useMemo(() => toFlaw(draft), [draft])
  const title = t('notices.flaw', { number })
  return (
    <fieldset aria-label={title} className="min-w-0 space-y-3 rounded-md border p-3">
      <div className="flex flex-wrap items-center gap-2">
        <Checkbox
          label={title}
          className="font-semibold"
          checked={start}
          onChange={({ target }) => onChange({ start: target.checked })}
        />
        {!start && (
          <span className="min-w-0 break-words">{[draft.ids, draft.name].filter(Boolean).join(' ')}</span>
        )}
        {read?.background && <Badge>{t('notices.background')}</Badge>}
        <IconButton label={t('notices.removeFlaw', { number })} className="ml-auto" onClick={onRemove}>
          <Trash2 />
        </IconButton>
      </div>
      {!start && (
        <div className="text-muted text-xs">
          {read?.background ? passagesOf(...read.ids) : t('notices.unticked')}
        </div>
      )}
      {start && (
        <div className="grid gap-3 sm:grid-cols-2">
          <TextField
            label={t('notices.name')}
            data-field={`${path}.name`}
            hint={passagesOf(read?.name)}
            value={draft.name ?? ''}
            onChange={({ target }) => onChange({ name: target.value })}
          />
          <TextField
            label={t('notices.ids')}
            data-field={`${path}.ids`}
            hint={passagesOf(...(read?.ids ?? []))}
            value={draft.ids}
            onChange={({ target }) => onChange({ ids: target.value })}
          />
          <SelectField
            label={t('notice.rating')}
            hint={passagesOf(read?.rating)}
            value={draft.rating ?? ''}
            options={[
              ['', t('notice.unrated')],
              ...RATINGS.map((rating) => [rating, t(`notice.ratings.${rating}`)] as const),
            ]}
            onChange={({ target }) => onChange({ rating: (target.value || null) as Rating | null })}
          />
          <div className="space-y-1 sm:pt-6">
            <Checkbox
              label={t('notice.exploited')}
              className="min-h-9"
              checked={draft.exploited}
              onChange={({ target }) => onChange({ exploited: target.checked })}
            />
            <div className="text-muted text-xs">{passagesOf(read?.exploited)}</div>
          </div>
          {LISTS.map(([key, source]) => (
            <Fragment key={key}>
              <TextareaField
                label={t(`notices.${key}`)}
                data-field={`${path}.${key}`}
                note={key !== 'fix' && key !== 'indicators' ? t('notices.perLine') : undefined}
                hint={passagesOf(
                  ...(read?.[source] ?? []).filter(
                    ({ value, passage }) => value !== passage || key !== 'fix',
                  ),
                )}
                className={cn('[&_textarea]:min-h-9', key === 'product' && 'col-span-full')}
                value={draft[key] ?? ''}
                onChange={({ target }) => onChange({ [key]: target.value })}
              />
              {key === 'unaffected' && <SettleInDraft flaw={flaw} reading={reading} onChange={onChange} />}
            </Fragment>
          ))}
        </div>
      )}
    </fieldset>
  )
}

/** All that keeps a flaw's ranges from clearing a host, as the server will find it on confirmation. */
function SettleInDraft({
  flaw,
  reading,
  onChange,
}: {
  flaw: Flaw
  reading: NoticeReading
  onChange: (change: Pick<Partial<Flaw>, 'versions' | 'settled'>) => void
}): ReactNode {
  const t = useTranslations('notices')
  const { settled = [] } = flaw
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
        settling={{
          flaw,
          onVersions: (versions) => onChange({ versions }),
          onSettle: (text) => onChange({ settled: [...settled, text] }),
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

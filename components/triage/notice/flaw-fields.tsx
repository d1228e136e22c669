import { Trash2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { Fragment, type ReactNode, useMemo } from 'react'
import { Badge } from '@/components/ui/badge'
import { IconButton } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { Checkbox, SelectField, TextareaField, TextField } from '@/components/ui/field'
import { RATINGS, type Rating } from '@/lib/evidence/model/typed-facts'
import type { NoticeReading } from '@/lib/evidence/notices/read/reading'
import type { Flaw } from '@/lib/triage/notices/confirmation'
import { passagesOf } from './passages'
import { SettleInDraft } from './settle-in-draft'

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

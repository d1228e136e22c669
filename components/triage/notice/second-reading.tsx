import { Plus } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useDeferredValue, useMemo } from 'react'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Callout } from '@/components/ui/callout'
import { usePhrase } from '@/i18n/use-phrase'
import type { Found, ModelFlaw, NoticeReading } from '@/lib/evidence/notices/read/reading'
import {
  describeModelFlaw,
  findCounterpart,
  listWider,
  withRange,
} from '@/lib/triage/notices/model-proposals'
import { BLANK_FLAW, type FlawDraft, toFlaw, withAdded } from './flaw-drafts'
import { passagesOf } from './flaw-fields'
import type { SecondReader } from './use-second-reader'

interface Editing {
  drafts: FlawDraft[]
  reading: NoticeReading
  onChange(drafts: FlawDraft[]): void
}

/** What the model read, beside the flaws as they stand. Nothing of it counts until the analyst adds it. */
export function SecondReading({ reader, ...editing }: Editing & { reader: SecondReader }): ReactNode {
  const t = useTranslations('notices')
  const say = usePhrase()
  const { byModel, failure, waitsFor, retry } = reader
  if (waitsFor) return <Callout>{t('byModel.waiting', { model: waitsFor })}</Callout>
  if (failure) {
    return (
      <Callout tone="warning">
        <p>
          {t('byModel.failed')} {say(failure.message)}
        </p>
        <Button size="small" className="mt-1" onClick={retry}>
          {t('tryAgain')}
        </Button>
      </Callout>
    )
  }
  if (!byModel) return null
  const title = t('byModel.title', { model: byModel.model })
  return (
    <section aria-label={title} className="space-y-2 rounded-md border p-3">
      <h3 className="font-medium">{title}</h3>
      <p className="text-muted">{t(byModel.flaws.length > 0 ? 'byModel.hint' : 'byModel.nothing')}</p>
      {byModel.discarded > 0 && (
        <p className="text-warning">{t('byModel.discarded', { count: byModel.discarded })}</p>
      )}
      {byModel.flaws.map((flaw, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes, and a model may repeat a flaw
        <Comparison key={at} flaw={flaw} {...editing} />
      ))}
    </section>
  )
}

function Comparison({ flaw, drafts, reading, onChange }: Editing & { flaw: ModelFlaw }): ReactNode {
  const t = useTranslations('notices')
  const at = findCounterpart(flaw, drafts.map(toFlaw))
  const draft = drafts[at]
  const checked = useDeferredValue(draft)
  const wider = useMemo(() => (checked ? listWider(flaw, toFlaw(checked)) : []), [flaw, checked])
  const label = [flaw.name ?? [], flaw.ids].flat().map(({ value }) => value)

  function addFlaw(): void {
    if (draft) onChange(drafts.with(at, { ...draft, start: true }))
    else {
      // Where the rules read nothing, the table starts with an empty row.
      const filled = drafts.filter(({ ids, name, product, versions }) => ids || name || product || versions)
      onChange(withAdded(filled, { ...BLANK_FLAW, ...describeModelFlaw(flaw) }, reading))
    }
  }

  function addRange(range: Found): void {
    if (draft) onChange(drafts.with(at, { ...draft, versions: withRange(draft, range) }))
  }

  return (
    <div className="wrap-anywhere grid gap-x-4 gap-y-1 border-t pt-2 sm:grid-cols-3">
      <div className="space-y-1">
        <p className="font-medium">{label.join(' · ')}</p>
        <div className="text-muted text-xs">{passagesOf(flaw.name, ...flaw.ids)}</div>
        {!draft?.start && (
          <Button size="small" onClick={addFlaw}>
            <Plus />
            {t('byModel.addFlaw')}
          </Button>
        )}
      </div>
      <div>
        <p className="text-muted text-xs">{t('byModel.ours')}</p>
        <p className="whitespace-pre-line">
          {draft ? draft.versions || t('noneRead') : t('byModel.unlisted')}
        </p>
      </div>
      <div className="space-y-1">
        <p className="text-muted text-xs">{t('byModel.theirs')}</p>
        {flaw.versions.length === 0 && <p>{t('noneRead')}</p>}
        {flaw.versions.map((range) => (
          <div key={range.value} className="space-y-1">
            {wider.includes(range) ? (
              <Button
                size="small"
                className="h-auto min-h-7 max-w-full whitespace-normal"
                onClick={() => addRange(range)}
              >
                {t('addRanges', { ranges: range.value })}
              </Button>
            ) : (
              <p>
                {range.value} {draft && <Badge>{t('byModel.covered')}</Badge>}
              </p>
            )}
            <div className="text-muted text-xs">{passagesOf(range)}</div>
          </div>
        ))}
      </div>
    </div>
  )
}

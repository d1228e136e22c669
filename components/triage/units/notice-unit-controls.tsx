'use client'

import { CalendarClock, Link2 } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { reachable } from '@/components/triage/inbox/links'
import { ActionForm } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Dialog, DialogButton } from '@/components/ui/dialog'
import { Checkbox, TextField } from '@/components/ui/field'
import { sendJson } from '@/components/ui/outcome'
import { ScrollBox } from '@/components/ui/scroll-box'
import { useChange, useResult } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import { Copyable } from '@/components/workflow/triggers/trigger-details'
import type { NoticeLink } from '@/lib/triage/inbox/unit-links'
import { useDueField } from './send-dialog'

/** `heading` goes above the links in the text that is copied. */
export function UnitLinksButton({ noticeId, heading }: { noticeId: string; heading: string }): ReactNode {
  const t = useTranslations('sending')
  const hydrated = useHydrated()
  const { pending, failure, result, run, forget } = useResult<{ links: NoticeLink[] }>()
  const [onlyOpen, setOnlyOpen] = useState(true)
  const all = result?.links ?? []
  const open = all.filter((link) => link.open)
  const canNarrow = open.length > 0 && open.length < all.length
  const lines = (canNarrow && onlyOpen ? open : all).map(({ unit, url }) => `${unit} ${reachable(url)}`)
  return (
    <>
      <Button
        size="small"
        busy={pending}
        disabled={!hydrated}
        onClick={() => run(() => sendJson(`/api/v1/notices/${noticeId}/links`))}
      >
        {!pending && <Link2 />}
        {t('links')}
      </Button>
      {failure && (
        <div className="order-last w-full">
          <FailureNote failure={failure} />
        </div>
      )}
      {result && (
        <Dialog title={t('links')} onClose={forget} className="w-3xl">
          <div className="space-y-3">
            {canNarrow && (
              <Checkbox
                label={t('onlyOpen', { count: open.length })}
                checked={onlyOpen}
                onChange={({ target }) => setOnlyOpen(target.checked)}
              />
            )}
            <ScrollBox className="max-h-80">
              <Copyable label={t('links')} text={[heading, ...lines].join('\n')} />
            </ScrollBox>
            <Callout tone="warning">{t('linksWarning')}</Callout>
          </div>
        </Dialog>
      )}
    </>
  )
}

/** Without `unitId`, for every unit of the notice. */
export function MoveDueButton({
  noticeId,
  unitId,
  due,
}: {
  noticeId: string
  unitId?: string
  due: string | null
}): ReactNode {
  const t = useTranslations()
  const change = useChange()
  const shown = useDueField(due)
  return (
    <DialogButton size="small" icon={<CalendarClock />} label={t('units.changeDue')}>
      <ActionForm
        action={(values) =>
          change(`/notices/${noticeId}/due`, { due: values.due, unitIds: unitId && [unitId] })
        }
      >
        <TextField
          label={t('units.due')}
          name="due"
          type="datetime-local"
          defaultValue={shown}
          required
          className="max-w-64"
        />
        <p className="text-muted">{t(unitId ? 'sending.movesOne' : 'sending.movesAll')}</p>
      </ActionForm>
    </DialogButton>
  )
}

'use client'

import { Upload } from 'lucide-react'
import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { DialogButton } from '@/components/ui/dialog'
import { TextareaField, TextField } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { DownloadLink } from '@/components/ui/link'
import type { Outcome } from '@/components/ui/outcome'
import { useChange, useResult } from '@/components/ui/use-action'
import type { FormResult } from '@/lib/triage/forms/take-form'

export interface UnitActions {
  setDue(input: unknown): Promise<Outcome>
  remove(input: unknown): Promise<Outcome>
}

/** For a wrapping row. */
export function UnitControls({
  formPath,
  actions,
}: {
  formPath: string
  actions: UnitActions | null
}): ReactNode {
  const t = useTranslations('units')
  const forms = useTranslations('replyForms')
  const formUrl = `/api/v1${formPath}`
  const language = useLocale()
  const change = useChange()
  const { pending, failure, result, run } = useResult<FormResult>()
  const [file, setFile] = useState<File | null>(null)

  function send(chosen: File | undefined, reason = ''): void {
    if (!chosen) return
    setFile(chosen)
    run(() => change(reason ? `${formPath}?${new URLSearchParams({ reason })}` : formPath, chosen))
  }

  return (
    <>
      <DownloadLink href={`${formUrl}?lang=${language}`} download size="small" className="ml-auto">
        {t('exportForm')}
      </DownloadLink>
      {actions && (
        <>
          <FileButton
            size="small"
            label={t('importForm')}
            icon={<Upload />}
            accept=".xlsx"
            multiple={false}
            disabled={pending}
            onFiles={([chosen]) => send(chosen)}
          />
          <DialogButton size="small" label={t('changeDue')}>
            <ActionForm action={actions.setDue}>
              <TextField label={t('due')} name="due" type="datetime-local" required className="max-w-64" />
            </ActionForm>
          </DialogButton>
          <DialogButton size="small" variant="danger" label={t('remove')}>
            <ActionForm draft={`removal.${formUrl}`} action={actions.remove} submit={t('remove')}>
              <TextareaField label={t('reason')} hint={t('reasonHint')} name="reason" required />
            </ActionForm>
          </DialogButton>
        </>
      )}
      {(failure || result) && (
        <div className="w-full whitespace-pre-line">
          <FailureNote failure={failure} />
          {file && (failure?.code === 'form-withdraws-risk' || failure?.code === 'form-outdated') && (
            <form
              className="mt-3 flex flex-wrap items-end gap-2"
              action={(values) => send(file, String(values.get('reason')))}
            >
              <TextField
                label={forms('reason')}
                name="reason"
                required
                maxLength={500}
                className="min-w-64 flex-1"
              />
              <Button type="submit" variant="danger" busy={pending}>
                {forms('useAnyway')}
              </Button>
            </form>
          )}
          {result && <Callout tone="good">{t('formTaken', { ...result })}</Callout>}
        </div>
      )}
    </>
  )
}

'use client'

import { Plus, Upload } from 'lucide-react'
import dynamic from 'next/dynamic'
import { useRouter } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { FailureNote } from '@/components/ui/callout'
import { Dialog, DialogButton } from '@/components/ui/dialog'
import { TextField } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { type Failure, type Outcome, upload } from '@/components/ui/outcome'
import { usePhrase } from '@/i18n/use-phrase'
import type { Phrase } from '@/lib/base/language'
import type { Imported } from './import-report'

// It brings the node types and their schemas, which the list has no other use for.
const ImportReport = dynamic(async () => (await import('./import-report')).ImportReport, { ssr: false })

export function NewWorkflow({
  templates,
  create,
}: {
  templates: { id: string; name: Phrase; description: Phrase }[]
  create: (choice: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('workflows')
  const say = usePhrase()
  return (
    <DialogButton variant="primary" icon={<Plus />} label={t('new')}>
      {() => (
        <ActionForm action={create} submit={t('create')}>
          <TextField label={t('name')} name="name" required maxLength={200} />
          <fieldset className="space-y-1.5">
            <legend className="mb-1 font-medium">{t('template')}</legend>
            {templates.map(({ id, name, description }, index) => (
              <label
                key={id}
                className="flex cursor-pointer gap-2.5 rounded-md border p-2.5 has-checked:border-accent has-checked:bg-accent/5"
              >
                <input
                  type="radio"
                  name="template"
                  value={id}
                  defaultChecked={index === 0}
                  className="mt-0.5 size-4 shrink-0"
                />
                <span>
                  <span className="block font-medium">{say(name)}</span>
                  <span className="block text-muted">{say(description)}</span>
                </span>
              </label>
            ))}
          </fieldset>
        </ActionForm>
      )}
    </DialogButton>
  )
}

export function ImportWorkflow(): ReactNode {
  const t = useTranslations('workflows')
  const router = useRouter()
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState<Failure | null>(null)
  const [imported, setImported] = useState<Imported | null>(null)

  async function send([file]: File[]): Promise<void> {
    if (!file) return
    const outcome = await upload<Imported>('/api/v1/workflows', file, () => setBusy(true))
    if (!outcome.ok) setFailure(outcome)
    else if (outcome.value.notes.length > 0) setImported(outcome.value)
    else return router.push(`/workflows/${outcome.value.id}`)
    setBusy(false)
  }

  return (
    <>
      <FileButton
        icon={<Upload />}
        label={t(busy ? 'importing' : 'import')}
        accept=".json,.md,.txt,application/json"
        multiple={false}
        disabled={busy}
        onFiles={send}
      />
      {imported && (
        <ImportReport
          imported={imported}
          onClose={() => {
            setImported(null)
            router.refresh()
          }}
        />
      )}
      {failure && (
        <Dialog title={t('notImported')} onClose={() => setFailure(null)}>
          <FailureNote failure={failure} />
        </Dialog>
      )}
    </>
  )
}

'use client'

import { Upload } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { UploadInventory } from '@/components/triage/inventory/upload-inventory'
import { useRunActions } from '@/components/triage/run/run-actions'
import { ActionForm } from '@/components/ui/action-form'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { Dialog } from '@/components/ui/dialog'
import { Checkbox } from '@/components/ui/field'
import { FileButton } from '@/components/ui/file-button'
import { useAction } from '@/components/ui/use-action'
import { useHydrated } from '@/components/ui/use-hydrated'
import type { InventoryChoice } from '@/lib/triage/cases/host-view'

export function CompareInventories({ choices }: { choices: InventoryChoice[] }): ReactNode {
  const t = useTranslations('comparison')
  const { compare } = useRunActions()
  const { pending, failure, run } = useAction()
  const [step, setStep] = useState<'choose' | File | null>(null)
  const hydrated = useHydrated()
  const close = (): void => setStep(null)
  // Beside a newer inventory, an older one would keep every patched host affected.
  const suggested = choices.some(({ newer }) => newer) ? 'newer' : 'matchedLast'
  const uploadButton = (
    <FileButton
      label={t('upload')}
      icon={<Upload />}
      multiple={false}
      onFiles={([file]) => setStep(file ?? null)}
    />
  )
  return (
    <>
      <Button size="small" busy={pending} disabled={!hydrated} onClick={() => setStep('choose')}>
        {t('compare')}
      </Button>
      <FailureNote failure={failure} />
      {step === 'choose' && (
        <Dialog title={t('compare')} onClose={close}>
          <p className="mb-3 text-muted">{t('compareHint')}</p>
          {choices.length === 0 ? (
            uploadButton
          ) : (
            <ActionForm
              action={(values) => compare(Object.keys(values))}
              submit={t('match')}
              secondary={uploadButton}
            >
              <div className="max-h-72 space-y-2 overflow-y-auto">
                {choices.map((choice) => (
                  <Checkbox
                    key={choice.id}
                    name={choice.id}
                    defaultChecked={choice[suggested]}
                    label={
                      <>
                        <span className="min-w-0 truncate">{choice.name}</span>
                        <span className="shrink-0 text-muted">{choice.day}</span>
                        {choice.newer && <Badge tone="accent">{t('newer')}</Badge>}
                      </>
                    }
                  />
                ))}
              </div>
            </ActionForm>
          )}
        </Dialog>
      )}
      {step instanceof File && (
        <UploadInventory
          file={step}
          onClose={close}
          onDone={({ id }) => {
            close()
            run(() => compare([id]))
          }}
        />
      )}
    </>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import type { PythonSettings } from '@/lib/platform/sandbox/settings'
import { AdminForm } from './admin-form'

export function CodeForm({
  settings,
  save,
}: {
  settings: PythonSettings
  save: (input: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('sandbox')
  return (
    <AdminForm
      boxed
      save={({ interpreter, memoryMb, folderMb, unconfined }) =>
        save({
          interpreter,
          memoryMb: Number(memoryMb),
          folderMb: Number(folderMb),
          unconfined: !!unconfined,
        })
      }
    >
      <TextField
        label={t('interpreter')}
        hint={t('interpreterHint')}
        name="interpreter"
        defaultValue={settings.interpreter ?? ''}
        autoComplete="off"
        spellCheck={false}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          label={t('memory')}
          hint={t('memoryHint')}
          name="memoryMb"
          type="number"
          min={64}
          required
          defaultValue={settings.memoryMb}
        />
        <TextField
          label={t('folder')}
          hint={t('folderHint')}
          name="folderMb"
          type="number"
          min={1}
          required
          defaultValue={settings.folderMb}
        />
      </div>
      <div className="space-y-1">
        <Checkbox
          label={t('unconfined')}
          name="unconfined"
          defaultChecked={settings.unconfined}
          aria-describedby="unconfined-hint"
        />
        <p id="unconfined-hint" className="pl-6 text-muted text-xs">
          {t('unconfinedHint')}
        </p>
      </div>
    </AdminForm>
  )
}

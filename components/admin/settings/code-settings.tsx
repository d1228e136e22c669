'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Card } from '@/components/ui/card'
import { Checkbox, TextField } from '@/components/ui/field'
import { DetailsList } from '@/components/ui/lists'
import type { Outcome } from '@/components/ui/outcome'
import { useAction } from '@/components/ui/use-action'
import { usePhrase } from '@/i18n/use-phrase'
import type { PythonSettings } from '@/lib/platform/sandbox/settings'
import type { PythonStatus } from '@/lib/platform/sandbox/status'
import { AdminForm } from './admin-form'

export function CodeStatus({
  status: { available, reason, version, executable, confined },
  check,
}: {
  status: PythonStatus
  check: () => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('sandbox')
  const say = usePhrase()
  const { pending, failure, run } = useAction()
  return (
    <Card
      title="Python"
      actions={
        <Button size="small" busy={pending} onClick={() => run(check)}>
          {t('check')}
        </Button>
      }
    >
      {available ? (
        <>
          <Callout tone={confined ? 'good' : 'warning'}>{t(confined ? 'confined' : 'notConfined')}</Callout>
          <DetailsList
            rows={[
              [t('version'), version],
              [t('program'), executable],
            ]}
          />
        </>
      ) : (
        <Callout tone="danger">
          <p className="font-medium">{t('unavailable')}</p>
          <p className="break-words">{reason && say(reason)}</p>
        </Callout>
      )}
      <FailureNote failure={failure} />
      <p className="text-muted text-xs">{t('checkedHere')}</p>
    </Card>
  )
}

export function CodeForm({
  settings,
  save,
}: {
  settings: PythonSettings
  save: (input: unknown) => Promise<Outcome>
}): ReactNode {
  const t = useTranslations('sandbox')
  const megabytes = (limit: 'memory' | 'folder') => ({
    label: t(limit),
    hint: t(`${limit}Hint`),
    name: `${limit}Mb`,
    type: 'number',
    required: true,
    defaultValue: settings[`${limit}Mb`],
  })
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
        <TextField {...megabytes('memory')} min={64} />
        <TextField {...megabytes('folder')} min={1} />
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

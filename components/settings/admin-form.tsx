import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm, type FormValues } from '../ui/action-form'
import { Callout } from '../ui/callout'
import type { Outcome } from '../ui/outcome'

/** Settings that anyone may read. Without `save` they are shown locked. */
export function AdminForm({
  save,
  secondary,
  children,
}: {
  save: ((values: FormValues) => Promise<Outcome>) | null
  secondary?: ReactNode
  children: ReactNode
}): ReactNode {
  const t = useTranslations()
  if (save) {
    return (
      <ActionForm action={save} submit={t('common.save')} done={t('common.saved')} secondary={secondary}>
        {children}
      </ActionForm>
    )
  }
  return (
    <fieldset disabled className="min-w-0 space-y-4">
      <Callout>{t('settings.adminOnly')}</Callout>
      {children}
    </fieldset>
  )
}

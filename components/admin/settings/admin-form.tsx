import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm, type FormValues } from '@/components/ui/action-form'
import { Callout } from '@/components/ui/callout'
import { CARD } from '@/components/ui/card'
import type { Outcome } from '@/components/ui/outcome'

/** Settings that anyone may read. Without `save` they are shown locked. */
export function AdminForm({
  save,
  draft,
  intro,
  boxed,
  secondary,
  children,
}: {
  save: ((values: FormValues) => Promise<Outcome>) | null
  draft?: string
  intro?: string
  /** For fields that bring no card of their own. */
  boxed?: boolean
  secondary?: ReactNode
  children: ReactNode
}): ReactNode {
  const t = useTranslations()
  const body = (
    <>
      {intro && <p className="text-muted">{intro}</p>}
      {!save && <Callout>{t('settings.adminOnly')}</Callout>}
      {boxed ? <div className={`${CARD} space-y-4 p-4`}>{children}</div> : children}
    </>
  )
  return save ? (
    <ActionForm draft={draft} action={save} done={t('common.saved')} secondary={secondary}>
      {body}
    </ActionForm>
  ) : (
    <fieldset disabled className="min-w-0 space-y-4">
      {body}
    </fieldset>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Checkbox } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { AdminForm } from './admin-form'

export function ApprovalForm({
  allowed,
  save,
}: {
  allowed: boolean
  save: ((allowed: boolean) => Promise<Outcome>) | null
}): ReactNode {
  const t = useTranslations('editions')
  return (
    <AdminForm intro={t('approvalIntro')} boxed save={save && (({ own }) => save(Boolean(own)))}>
      <Checkbox label={t('selfApproval')} name="own" defaultChecked={allowed} />
    </AdminForm>
  )
}

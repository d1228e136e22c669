'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ConfirmButton } from '@/components/ui/dialog'
import { useChange } from '@/components/ui/use-action'

export function WithdrawButton({ id }: { id: string }): ReactNode {
  const t = useTranslations('memory')
  const change = useChange()
  return (
    <ConfirmButton
      size="small"
      label={t('withdraw')}
      effect={t('withdrawEffect')}
      action={() => change(`/statements/${id}/withdraw`)}
    />
  )
}

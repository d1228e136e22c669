import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { TextField } from '@/components/ui/field'
import { PASSWORD_LENGTH } from '@/lib/base/limits'

export function NewPasswordField({ label }: { label?: string }): ReactNode {
  const t = useTranslations('account')
  return (
    <TextField
      label={label ?? t('password')}
      hint={t('passwordHint', { min: PASSWORD_LENGTH.min })}
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={PASSWORD_LENGTH.min}
      required
    />
  )
}

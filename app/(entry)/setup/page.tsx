import { redirect } from 'next/navigation'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { textParam } from '@/app/_shared/search-params'
import { NewPasswordField } from '@/components/admin/account/new-password-field'
import { ActionForm } from '@/components/ui/action-form'
import { TextField } from '@/components/ui/field'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import { needsSetup } from '@/lib/platform/accounts/setup'
import { setUpAction } from '../actions'

export const generateMetadata = titleFrom((t) => t('account.setupTitle'))

export default async function SetupPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const code = textParam((await searchParams).code)
  if (!(await needsSetup())) redirect('/')
  const t = await getTranslations('account')
  return (
    <>
      <h1 className={PAGE_TITLE}>{t('setupTitle')}</h1>
      <p className="text-muted">{t('setupIntro')}</p>
      <ActionForm action={setUpAction} submit={t('create')}>
        <TextField label={t('name')} name="name" autoComplete="name" required autoFocus />
        <TextField label={t('email')} name="email" type="email" autoComplete="username" required />
        <NewPasswordField />
        <TextField
          label={t('setupCode')}
          hint={t('setupCodeHint')}
          name="code"
          defaultValue={code}
          autoComplete="off"
          required
        />
      </ActionForm>
    </>
  )
}

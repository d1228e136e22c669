import { redirect } from 'next/navigation'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import { localPath } from '@/app/_shared/search-params'
import { currentActor } from '@/app/_shared/session'
import { ActionForm } from '@/components/ui/action-form'
import { TextField } from '@/components/ui/field'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import { needsSetup } from '@/lib/platform/accounts/setup'
import { signInAction } from '../actions'

export const generateMetadata = titleFrom((t) => t('account.signIn'))

export default async function SignInPage({ searchParams }: QueryProps): Promise<ReactNode> {
  const next = localPath((await searchParams).next)
  if (await currentActor()) redirect(next)
  if (await needsSetup()) redirect('/setup')
  const t = await getTranslations('account')
  return (
    <>
      <h1 className={PAGE_TITLE}>{t('signIn')}</h1>
      <ActionForm action={signInAction.bind(null, next)} submit={t('signIn')}>
        <TextField label={t('email')} name="email" type="email" autoComplete="username" required autoFocus />
        <TextField
          label={t('password')}
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
      </ActionForm>
      <p className="text-muted text-xs">{t('forgot')}</p>
    </>
  )
}

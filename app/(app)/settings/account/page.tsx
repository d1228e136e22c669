import { getTranslations } from 'next-intl/server'
import { NewPasswordField } from '@/components/admin/account/new-password-field'
import { Tokens } from '@/components/admin/settings/tokens'
import { ActionForm } from '@/components/ui/action-form'
import { Card } from '@/components/ui/card'
import { TextField } from '@/components/ui/field'
import { listTokens } from '@/lib/platform/accounts/tokens'
import { changePasswordAction, createTokenAction, revokeTokenAction } from '../actions'
import { settingsPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('account')

export default settingsPage('account', async (actor) => {
  const t = await getTranslations()
  return (
    <>
      <p className="text-muted">{[actor.name, actor.email, t(`role.${actor.role}`)].join(' · ')}</p>
      <Card title={t('account.password')}>
        <ActionForm
          action={changePasswordAction}
          submit={t('myAccount.changePassword')}
          done={t('myAccount.changed')}
          clearWhenDone
        >
          <div className="grid gap-3 sm:grid-cols-2">
            <TextField
              label={t('myAccount.current')}
              name="current"
              type="password"
              autoComplete="current-password"
              required
            />
            <NewPasswordField label={t('myAccount.new')} />
          </div>
        </ActionForm>
      </Card>
      <Tokens tokens={await listTokens(actor)} create={createTokenAction} revoke={revokeTokenAction} />
    </>
  )
})

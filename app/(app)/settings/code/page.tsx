import { getTranslations } from 'next-intl/server'
import { CodeForm, CodeStatus } from '@/components/admin/settings/code-settings'
import { getPythonSettings } from '@/lib/platform/sandbox/settings'
import { pythonStatus } from '@/lib/platform/sandbox/status'
import { checkPythonAction, setPythonAction } from '../actions'
import { adminPage, settingsTitle } from '../settings-page'

export const generateMetadata = settingsTitle('code')

export default adminPage('code', async () => {
  const t = await getTranslations()
  const [settings, status] = await Promise.all([getPythonSettings(), pythonStatus()])
  return (
    <>
      <p className="text-muted">{t('sandbox.intro')}</p>
      <CodeStatus status={status} check={checkPythonAction} />
      <CodeForm settings={settings} save={setPythonAction} />
    </>
  )
})

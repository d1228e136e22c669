import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { CodeForm } from '@/components/admin/settings/code-form'
import { CodeStatus } from '@/components/admin/settings/code-status'
import { Callout } from '@/components/ui/callout'
import { getPythonSettings } from '@/lib/platform/sandbox/settings'
import { pythonStatus } from '@/lib/platform/sandbox/status'
import { checkPythonAction, setPythonAction } from '../actions'
import { titleOf } from '../title'

export const generateMetadata = titleOf('code')

export default async function CodePage(): Promise<ReactNode> {
  const [actor, t] = await Promise.all([requireActor('/settings/code'), getTranslations()])
  if (actor.role !== 'admin') return <Callout>{t('settings.forAdmins')}</Callout>
  const [settings, status] = await Promise.all([getPythonSettings(), pythonStatus()])
  return (
    <div className="space-y-4">
      <p className="text-muted">{t('sandbox.intro')}</p>
      <CodeStatus status={status} check={checkPythonAction} />
      <CodeForm settings={settings} save={setPythonAction} />
    </div>
  )
}

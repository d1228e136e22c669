import type { ReactNode } from 'react'
import { currentActor } from '@/app/_shared/session'
import { SettingsHeading, SettingsMenu } from '@/components/admin/settings/settings-menu'
import { PageFrame } from '@/components/ui/shell/page-frame'

export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await currentActor()
  return (
    <PageFrame className="grid grid-cols-1 items-start gap-x-8 gap-y-4 space-y-0 md:grid-cols-[11rem_minmax(0,1fr)]">
      {actor && <SettingsMenu actor={actor} />}
      <div className="space-y-4">
        <SettingsHeading />
        {children}
      </div>
    </PageFrame>
  )
}

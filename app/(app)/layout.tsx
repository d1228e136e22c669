import { cookies } from 'next/headers'
import type { ReactNode } from 'react'
import { currentActor } from '@/app/_shared/session'
import { Header } from '@/components/ui/shell/header'
import { THEME_COOKIE, themeOf } from '@/components/ui/shell/theme'
import { DraftsOf } from '@/components/ui/use-draft'
import { signOutAction } from './actions'

export default async function AppLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const actor = await currentActor()
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value)
  return (
    <div className="flex min-h-dvh flex-col">
      {actor && <Header actor={actor} theme={theme} signOut={signOutAction} />}
      <DraftsOf owner={actor?.id ?? ''}>{children}</DraftsOf>
    </div>
  )
}

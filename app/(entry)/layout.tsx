import { cookies } from 'next/headers'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { Logo } from '@/components/ui/shell/logo'
import { Preferences } from '@/components/ui/shell/preferences'
import { THEME_COOKIE, themeOf } from '@/components/ui/shell/theme'

export default async function EntryLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <main className="mx-auto max-w-sm space-y-4 px-4 pt-[8vh] pb-8">
      <div className="flex items-center gap-1">
        <Logo />
        <span className="flex-1" />
        <Preferences theme={themeOf((await cookies()).get(THEME_COOKIE)?.value)} />
      </div>
      <div className="space-y-4 rounded-lg border bg-surface p-6">{children}</div>
      <p className="text-balance text-center text-muted text-xs">
        {(await getTranslations('common'))('tagline')}
      </p>
    </main>
  )
}

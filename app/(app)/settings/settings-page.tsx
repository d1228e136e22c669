import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { type QueryProps, titleFrom } from '@/app/_shared/page'
import type { SearchParams } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { type SettingsPage, settingsPath } from '@/components/admin/settings/settings-pages'
import { Callout } from '@/components/ui/callout'
import type { Actor } from '@/lib/platform/accounts/roles'

/** A settings page's `generateMetadata`. */
export function settingsTitle(page: SettingsPage): () => Promise<Metadata> {
  return titleFrom((t) => `${t(`settings.${page}`)} · ${t('settings.title')}`)
}

type Draw = (actor: Actor, query: Awaited<SearchParams>) => Promise<ReactNode>
type Page = (props: QueryProps) => Promise<ReactNode>

/** A settings page for anyone who is signed in. */
export function settingsPage(page: SettingsPage, draw: Draw): Page {
  return async ({ searchParams }) => draw(await requireActor(settingsPath(page)), await searchParams)
}

/** A settings page that tells everyone else that it is for admins. */
export function adminPage(page: SettingsPage, draw: Draw): Page {
  return settingsPage(page, async (actor, query) =>
    actor.role === 'admin' ? (
      draw(actor, query)
    ) : (
      <Callout>{(await getTranslations())('settings.forAdmins')}</Callout>
    ),
  )
}

import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import type { SettingsPage } from '@/components/admin/settings/settings-pages'

/** A settings page's `generateMetadata`. */
export function titleOf(page: SettingsPage): () => Promise<Metadata> {
  return async () => {
    const t = await getTranslations('settings')
    return { title: `${t(page)} · ${t('title')}` }
  }
}

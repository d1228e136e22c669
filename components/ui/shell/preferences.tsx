'use client'

import { Languages, Moon, Sun, SunMoon } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { useLocale, useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { LANGUAGE_COOKIE } from '@/i18n/choose-language'
import { Button, IconButton } from '../button'
import { useHydrated } from '../use-hydrated'
import { THEME_COOKIE, type Theme } from './theme'

const YEAR_IN_SECONDS = 365 * 24 * 3600
const ICONS = { system: SunMoon, light: Sun, dark: Moon }
const AFTER: Record<Theme, Theme> = { system: 'light', light: 'dark', dark: 'system' }

/** Kept in cookies, so that the server's first page is already right, also before signing in. */
export function Preferences({ theme }: { theme: Theme }): ReactNode {
  const t = useTranslations('shell')
  const router = useRouter()
  const hydrated = useHydrated()
  const other = useLocale() === 'en' ? 'zh' : 'en'
  const Icon = ICONS[theme]

  function remember(name: string, value: string): void {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
    document.cookie = `${name}=${value}; path=/; max-age=${YEAR_IN_SECONDS}; samesite=lax`
    router.refresh()
  }

  return (
    <>
      <Button
        variant="ghost"
        size="small"
        lang={other}
        disabled={!hydrated}
        onClick={() => remember(LANGUAGE_COOKIE, other)}
      >
        <Languages />
        {other === 'zh' ? '中文' : 'English'}
      </Button>
      <IconButton
        label={t(`theme.${theme}`)}
        disabled={!hydrated}
        onClick={() => remember(THEME_COOKIE, AFTER[theme])}
      >
        <Icon />
      </IconButton>
    </>
  )
}

'use client'

import { LogOut, Settings } from 'lucide-react'
import { usePathname } from 'next/navigation'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { Actor } from '@/lib/platform/accounts/roles'
import { IconButton } from '../button'
import { cn } from '../cn'
import { ButtonLink, Link } from '../link'
import type { Outcome } from '../outcome'
import { useAction } from '../use-action'
import { useHydrated } from '../use-hydrated'
import { Logo } from './logo'
import { Preferences } from './preferences'
import type { Theme } from './theme'

const LINKS = [
  ['home', '/'],
  ['notices', '/notices'],
  ['inbox', '/inbox'],
  ['reports', '/reports'],
  ['inventories', '/inventories'],
  ['units', '/settings/units'],
  ['workflows', '/workflows'],
  ['assistant', '/assistant'],
] as const

/** The link that a page belongs under. One run's page is most often a triage's. */
function findSection(path: string): string {
  if (path === '/runs' || path === '/tools') return '/workflows'
  if (path.startsWith('/runs/')) return '/'
  return LINKS.find(([, href]) => href === path)?.[1] ?? `/${path.split('/')[1]}`
}

/** On a phone the links scroll sideways, and the current one may be out of sight. */
function reveal(link: HTMLAnchorElement | null): void {
  const row = link?.parentElement
  if (row) row.scrollLeft = link.offsetLeft + (link.offsetWidth - row.clientWidth) / 2
}

export function Header({
  actor,
  theme,
  signOut,
}: {
  actor: Actor
  theme: Theme
  signOut: () => Promise<Outcome>
}): ReactNode {
  const t = useTranslations()
  const section = findSection(usePathname())
  const { run } = useAction()
  const hydrated = useHydrated()
  return (
    <header className="flex min-h-12 shrink-0 flex-wrap items-center gap-x-5 border-b bg-surface px-4 max-lg:pt-2">
      <a href="#content" className="not-focus:sr-only">
        {t('shell.skip')}
      </a>
      <Link href="/">
        <Logo />
      </Link>
      <nav
        aria-label={t('shell.navigation')}
        className="relative flex max-lg:order-last max-lg:-mx-4 max-lg:min-w-full max-lg:overflow-x-auto max-lg:px-3 max-lg:py-2 sm:gap-1"
      >
        {LINKS.map(([name, href]) => (
          <Link
            key={href}
            ref={href === section ? reveal : undefined}
            href={href}
            aria-current={href === section ? 'page' : undefined}
            className={cn(
              'whitespace-nowrap rounded-md px-2.5 py-1 font-medium',
              href === section ? 'bg-subtle' : 'text-muted hover:text-ink',
            )}
          >
            {t(`shell.${name}`)}
          </Link>
        ))}
      </nav>
      <div className="ml-auto flex items-center gap-1">
        <span className="mr-2 max-w-56 truncate text-muted max-sm:hidden lg:max-xl:max-w-24">
          {actor.name} · {t(`role.${actor.role}`)}
        </span>
        <Preferences theme={theme} />
        <ButtonLink
          href="/settings"
          aria-label={t('shell.settings')}
          title={t('shell.settings')}
          aria-current={section === '/settings' ? 'page' : undefined}
          variant="ghost"
          size="icon"
          className="aria-[current]:bg-subtle aria-[current]:text-ink"
        >
          <Settings />
        </ButtonLink>
        <IconButton label={t('shell.signOut')} disabled={!hydrated} onClick={() => run(signOut)}>
          <LogOut />
        </IconButton>
      </div>
    </header>
  )
}

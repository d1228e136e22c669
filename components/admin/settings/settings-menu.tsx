'use client'

import { ChevronDown } from 'lucide-react'
import { usePathname, useSelectedLayoutSegment } from 'next/navigation'
import { useTranslations } from 'next-intl'
import { type ReactNode, useId, useState } from 'react'
import { Button } from '@/components/ui/button'
import { cn } from '@/components/ui/cn'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import { SETTINGS_GROUPS, type SettingsGroup, type SettingsPage, settingsPath } from './settings-pages'

/** A column beside the page. On a phone it folds away behind a button. */
export function SettingsMenu({ actor }: { actor: Actor }): ReactNode {
  const t = useTranslations('settings')
  const path = usePathname()
  const id = useId()
  const [open, setOpen] = useState(false)
  const groups = Object.entries(SETTINGS_GROUPS).map(([group, roles]) => ({
    group: group as SettingsGroup,
    pages: Object.entries(roles).flatMap(([page, role]) =>
      hasRole(actor, role) ? [page as SettingsPage] : [],
    ),
  }))
  const item = (page: SettingsPage): ReactNode => (
    <li key={page}>
      <Link
        href={settingsPath(page)}
        aria-current={path === settingsPath(page) ? 'page' : undefined}
        onClick={() => setOpen(false)}
        className="block rounded-md px-2.5 py-2 -outline-offset-2 hover:bg-subtle aria-[current]:bg-accent/8 aria-[current]:font-medium aria-[current]:text-accent md:py-0.75"
      >
        {t(page)}
      </Link>
    </li>
  )
  return (
    <nav aria-label={t('title')}>
      <Button
        aria-expanded={open}
        aria-controls={id}
        onClick={() => setOpen(!open)}
        className="w-full justify-between md:hidden"
      >
        {t('allPages')}
        <ChevronDown className={cn(open && 'rotate-180')} />
      </Button>
      <div id={id} className={cn('space-y-3 max-md:mt-2', !open && 'max-md:hidden')}>
        <ul className="grid-cols-2 max-md:grid">
          {hasRole(actor, 'admin') && item('overview')}
          {item('account')}
        </ul>
        {groups
          .filter(({ pages }) => pages.length > 0)
          .map(({ group, pages }) => (
            <div key={group}>
              <p id={`${id}-${group}`} className="px-2.5 pb-0.5 font-medium text-muted text-xs">
                {t(`menu.${group}`)}
              </p>
              <ul aria-labelledby={`${id}-${group}`} className="grid-cols-2 max-md:grid">
                {pages.map(item)}
              </ul>
            </div>
          ))}
      </div>
    </nav>
  )
}

/** For the settings' layout, whose folders are named as their pages. */
export function SettingsHeading(): ReactNode {
  const t = useTranslations('settings')
  return (
    <h1 className={PAGE_TITLE}>{t((useSelectedLayoutSegment() as SettingsPage | null) ?? 'overview')}</h1>
  )
}

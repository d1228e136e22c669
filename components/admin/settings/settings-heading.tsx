'use client'

import { useSelectedLayoutSegment } from 'next/navigation'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'
import type { SettingsPage } from './settings-pages'

/** For the settings' layout, whose folders are named as their pages. */
export function SettingsHeading(): ReactNode {
  const t = useTranslations('settings')
  return (
    <h1 className={PAGE_TITLE}>{t((useSelectedLayoutSegment() as SettingsPage | null) ?? 'overview')}</h1>
  )
}

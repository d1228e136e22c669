'use client'

import { TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'

export default function ErrorPage(): ReactNode {
  const t = useTranslations('shell')
  return (
    <main className="py-24">
      <EmptyState icon={TriangleAlert} title={t('failed')} hint={t('failedHint')}>
        <Button onClick={() => location.reload()}>{t('retry')}</Button>
      </EmptyState>
    </main>
  )
}

'use client'

import { TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, buttonStyle } from '@/components/ui/button'
import { DeadEnd } from '@/components/ui/shell/page-frame'

export default function ErrorPage(): ReactNode {
  const t = useTranslations('shell')
  return (
    <DeadEnd icon={TriangleAlert} title={t('failed')} hint={t('failedHint')}>
      <Button variant="primary" onClick={() => location.reload()}>
        {t('retry')}
      </Button>
      {/* A full load, which leaves behind whatever failed in this one. */}
      <a href="/" className={buttonStyle()}>
        {t('backHome')}
      </a>
    </DeadEnd>
  )
}

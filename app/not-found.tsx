import { FileQuestion } from 'lucide-react'
import Link from 'next/link'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { buttonStyle } from '@/components/ui/button'
import { EmptyState } from '@/components/ui/empty-state'

export default function NotFound(): ReactNode {
  const t = useTranslations('shell')
  return (
    <main className="py-24">
      <EmptyState icon={FileQuestion} title={t('notFound')} hint={t('notFoundHint')}>
        <Link href="/" className={buttonStyle()}>
          {t('backHome')}
        </Link>
      </EmptyState>
    </main>
  )
}

import { FileQuestion } from 'lucide-react'
import type { Metadata } from 'next'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/link'
import { DeadEnd } from '@/components/ui/shell/dead-end'

export async function generateMetadata(): Promise<Metadata> {
  return { title: (await getTranslations('shell'))('notFound') }
}

export default async function NotFound(): Promise<ReactNode> {
  const t = await getTranslations('shell')
  return (
    <DeadEnd icon={FileQuestion} title={t('notFound')} hint={t('notFoundHint')}>
      <ButtonLink href="/">{t('backHome')}</ButtonLink>
    </DeadEnd>
  )
}

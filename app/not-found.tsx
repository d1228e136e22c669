import { FileQuestion } from 'lucide-react'
import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { titleFrom } from '@/app/_shared/page'
import { ButtonLink } from '@/components/ui/link'
import { DeadEnd } from '@/components/ui/shell/page-frame'

export const generateMetadata = titleFrom((t) => t('shell.notFound'))

export default async function NotFound(): Promise<ReactNode> {
  const t = await getTranslations('shell')
  return (
    <DeadEnd icon={FileQuestion} title={t('notFound')} hint={t('notFoundHint')}>
      <ButtonLink href="/">{t('backHome')}</ButtonLink>
    </DeadEnd>
  )
}

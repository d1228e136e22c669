import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'

export function PublicationBadge({
  revision,
  publishedRevision,
  archived,
  changed,
}: {
  revision: number
  publishedRevision: number | null
  archived: boolean
  /** There are edits beyond `revision`. */
  changed?: boolean
}): ReactNode {
  const t = useTranslations('workflows')
  if (archived) return <Badge>{t('archivedOne')}</Badge>
  if (publishedRevision === null) return <Badge>{t('draft')}</Badge>
  return changed || revision !== publishedRevision ? (
    <Badge tone="warning">{t('unpublished')}</Badge>
  ) : (
    <Badge tone="accent">{t('published')}</Badge>
  )
}

import { FileText } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Link } from '@/components/ui/link'

/** Takes what `noticeOfRun` returns. */
export function NoticeLink({ notice }: { notice: { id: string; flaws: number } | null }): ReactNode {
  const t = useTranslations('notices')
  return (
    notice && (
      <Link
        href={`/notices/${notice.id}`}
        className="inline-flex w-fit items-center gap-1.5 text-accent hover:underline"
      >
        <FileText className="size-4 shrink-0" />
        {t('partOf', { count: notice.flaws })}
      </Link>
    )
  )
}

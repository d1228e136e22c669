import { CircleAlert, TriangleAlert } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { Problem } from '@/lib/workflow/validate/problem'

export function SeverityIcon({ severity }: Pick<Problem, 'severity'>): ReactNode {
  const t = useTranslations('problems')
  const [Icon, colour] = severity === 'error' ? [CircleAlert, 'text-danger'] : [TriangleAlert, 'text-warning']
  return <Icon role="img" aria-label={t(severity)} className={`mt-0.5 size-4 shrink-0 ${colour}`} />
}

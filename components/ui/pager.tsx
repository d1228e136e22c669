import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button } from './button'
import { ButtonLink } from './link'

type Turning = { hrefOf: (page: number) => string } | { onTurn: (page: number) => void }

export function Pager({
  page,
  size,
  total,
  ...turning
}: { page: number; size: number; total: number } & Turning): ReactNode {
  const t = useTranslations('common')
  if (total <= size && page === 1) return null
  const last = Math.max(1, Math.ceil(total / size))
  const turn = (to: number, label: string): ReactNode => {
    const disabled = to < 1 || to > last
    return 'hrefOf' in turning && !disabled ? (
      <ButtonLink href={turning.hrefOf(to)} size="small">
        {label}
      </ButtonLink>
    ) : (
      <Button
        size="small"
        disabled={disabled}
        onClick={'onTurn' in turning ? () => turning.onTurn(to) : undefined}
      >
        {label}
      </Button>
    )
  }
  const to = Math.min(page * size, total)
  return (
    <nav aria-label={t('pages')} className="flex items-center gap-2 border-t px-4 py-2">
      <span className="mr-auto text-muted">
        {t('range', { from: Math.min((page - 1) * size + 1, to), to, total })}
      </span>
      {turn(Math.min(page - 1, last), t('previous'))}
      {turn(page + 1, t('next'))}
    </nav>
  )
}

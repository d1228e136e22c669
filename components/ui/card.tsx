import type { LucideIcon } from 'lucide-react'
import { Children, type ComponentProps, type ReactNode, useId } from 'react'
import { cn } from './cn'

export const CARD = 'rounded-lg border bg-surface'

/** A titled part of a page. `flush` is for lists and tables that bring their own padding. */
export function Card({
  title,
  actions,
  flush,
  className,
  children,
}: {
  title: ReactNode
  actions?: ReactNode
  flush?: boolean
  className?: string
  children: ReactNode
}): ReactNode {
  const id = useId()
  return (
    <section aria-labelledby={id} className={cn(CARD, 'min-w-0', className)}>
      <div className="flex min-h-11 flex-wrap items-center gap-1 border-b px-4 py-1.5">
        <h2 id={id} className="mr-auto font-semibold">
          {title}
        </h2>
        {actions}
      </div>
      <div className={flush ? undefined : 'space-y-3 p-4'}>{children}</div>
    </section>
  )
}

export function EmptyState({
  icon: Icon,
  title,
  hint,
  children,
}: {
  icon: LucideIcon
  title: string
  hint?: string
  children?: ReactNode
}): ReactNode {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center gap-1.5 px-4 py-10 text-center">
      <Icon className="mb-1 size-6 text-muted" />
      <p className="font-medium">{title}</p>
      {hint && <p className="text-muted">{hint}</p>}
      {children && <div className="mt-2 flex gap-2">{children}</div>}
    </div>
  )
}

/** A card of rows. `empty` is what it says when there are none. */
export function ListCard({
  empty,
  children,
  ...card
}: ComponentProps<typeof Card> & { empty?: ComponentProps<typeof EmptyState> }): ReactNode {
  return (
    <Card {...card} flush>
      {empty && Children.count(children) === 0 && <EmptyState {...empty} />}
      <ul className="divide-y">{children}</ul>
    </Card>
  )
}

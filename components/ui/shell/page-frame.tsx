import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { cn } from '../cn'

export const PAGE_TITLE = 'font-semibold text-xl tracking-tight'

export function PageFrame({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  return (
    <main id="content" className={cn('mx-auto w-full max-w-6xl space-y-5 px-4 py-6', className)}>
      {children}
    </main>
  )
}

/** In place of a page that cannot be shown. `children` are the ways on. */
export function DeadEnd({
  icon: Icon,
  title,
  hint,
  children,
}: {
  icon: LucideIcon
  title: string
  hint: string
  children: ReactNode
}): ReactNode {
  return (
    <PageFrame className="flex max-w-md flex-col items-center space-y-2 py-32 text-center">
      <Icon className="size-8 text-muted" strokeWidth={1.5} />
      <h1 className={PAGE_TITLE}>{title}</h1>
      <p className="text-muted">{hint}</p>
      <div className="flex flex-wrap justify-center gap-2 pt-3">{children}</div>
    </PageFrame>
  )
}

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

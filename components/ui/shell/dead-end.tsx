import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { PAGE_TITLE, PageFrame } from './page-frame'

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

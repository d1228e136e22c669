import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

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

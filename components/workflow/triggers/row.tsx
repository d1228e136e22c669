import type { ReactNode } from 'react'

export function Row({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <dl className="grid items-baseline gap-x-3 gap-y-0.5 sm:grid-cols-[7rem_minmax(0,1fr)]">
      <dt className="text-muted">{label}</dt>
      <dd className="wrap-anywhere min-w-0">{children}</dd>
    </dl>
  )
}

import type { ComponentProps, ReactNode } from 'react'
import { cn } from './cn'

/** Labelled values. Those that are empty are left out. */
export function DetailsList({ rows }: { rows: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="space-y-2.5">
      {rows.map(([label, value]) =>
        value || value === 0 ? (
          <div key={label}>
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="whitespace-pre-wrap">{value}</dd>
          </div>
        ) : null,
      )}
    </dl>
  )
}

/** A line that is there twice is shown once. */
export function Bullets({
  lines,
  className,
  ...props
}: { lines: string[] } & ComponentProps<'ul'>): ReactNode {
  return (
    <ul className={cn('list-disc pl-5', className)} {...props}>
      {[...new Set(lines)].map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  )
}

export function TableHead({ labels, className }: { labels: string[]; className?: string }): ReactNode {
  return (
    <thead className={cn('whitespace-nowrap text-muted text-xs *:*:font-medium', className)}>
      <tr>
        {labels.map((label) => (
          <th key={label}>{label}</th>
        ))}
      </tr>
    </thead>
  )
}

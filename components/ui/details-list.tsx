import type { ReactNode } from 'react'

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

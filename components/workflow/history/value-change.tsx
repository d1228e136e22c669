import type { ReactNode } from 'react'
import { changedLines } from './changed-lines'

const SIDES = [
  { Mark: 'del', look: 'bg-danger/10' },
  { Mark: 'ins', look: 'bg-good/10' },
] as const

export function ValueChange({
  name,
  before,
  after,
  labels,
}: {
  name: string
  before: unknown
  after: unknown
  labels: [string, string]
}): ReactNode {
  const excerpts = changedLines(before, after)
  return (
    <div className="overflow-hidden rounded-md border text-xs">
      <p className="border-b bg-subtle px-2 py-1 font-medium">{name}</p>
      <div className="divide-y">
        {SIDES.map(({ Mark, look }, side) =>
          [before, after][side] === undefined ? null : (
            <div key={Mark} className="flex">
              <span className="w-14 shrink-0 px-2 py-1 text-muted">{labels[side]}</span>
              <div className="min-w-0 flex-1 whitespace-pre-wrap font-mono [overflow-wrap:anywhere] *:block *:px-2 *:empty:hidden">
                <span className="text-muted">{excerpts[side]?.lead}</span>
                <Mark className={`py-1 no-underline ${look}`}>{excerpts[side]?.differing}</Mark>
                <span className="text-muted">{excerpts[side]?.rest}</span>
              </div>
            </div>
          ),
        )}
      </div>
    </div>
  )
}

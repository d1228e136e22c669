import type { ReactNode } from 'react'
import { ScrollBox } from '@/components/ui/scroll-box'
import type { Found } from '@/lib/evidence/notices/read/reading'

/** The words of the notice that a value came from. `null` when there are none, so that a field shows no hint. */
export function passagesOf(...found: (Found<unknown> | null | undefined)[]): ReactNode {
  const passages = [...new Set(found.flatMap((each) => each?.passage ?? []))]
  if (passages.length === 0) return null
  return (
    <blockquote className="whitespace-pre-line border-l-2 pl-2">
      <ScrollBox className="max-h-24">{passages.join('\n')}</ScrollBox>
    </blockquote>
  )
}

import { Search } from 'lucide-react'
import type { ReactNode } from 'react'

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-semibold text-[15px]">
      <span className="grid size-6 place-items-center rounded-md bg-accent text-on-accent">
        <Search className="size-3.5" strokeWidth={3} />
      </span>
      Paicha
    </span>
  )
}

import { ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'

/** A part of a form that folds away. What is inside is only drawn while it is open. */
export function Section({
  title,
  open: wanted = false,
  children,
}: {
  title: string
  open?: boolean
  children: ReactNode
}): ReactNode {
  const [open, setOpen] = useState(wanted)
  const [wasWanted, setWasWanted] = useState(wanted)
  if (wanted !== wasWanted) {
    setWasWanted(wanted)
    if (wanted) setOpen(true)
  }
  return (
    <details
      open={open}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
      className="border-t pt-3"
    >
      <summary className="flex list-none items-center gap-1 font-medium">
        <ChevronRight className={`-ml-1 size-4 text-muted ${open ? 'rotate-90' : ''}`} />
        {title}
      </summary>
      {open && <div className="mt-3 space-y-4">{children}</div>}
    </details>
  )
}

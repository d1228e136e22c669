import { ArrowLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { buttonStyle } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE } from '@/components/ui/shell/page-frame'

export function BackTitle({
  href,
  label,
  children,
}: {
  href: string
  label: string
  children: ReactNode
}): ReactNode {
  return (
    <div className="flex items-center gap-2">
      <Link
        href={href}
        aria-label={label}
        title={label}
        className={buttonStyle({ variant: 'ghost', size: 'icon' })}
      >
        <ArrowLeft />
      </Link>
      <h1 className={`${PAGE_TITLE} min-w-0`}>{children}</h1>
    </div>
  )
}

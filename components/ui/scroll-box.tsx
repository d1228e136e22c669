'use client'

import { type ReactNode, useEffect, useRef, useState } from 'react'
import { cn } from './cn'

/** Scrolls what does not fit. Only then is it a tab stop, so that the arrow keys can scroll it in any browser. */
export function ScrollBox({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  const ref = useRef<HTMLDivElement>(null)
  // Until it has been measured, it may overflow.
  const [overflows, setOverflows] = useState(true)
  // After every render, since new content can overflow a box whose own size stays the same.
  useEffect(() => {
    const box = ref.current
    if (!box) return
    const observer = new ResizeObserver(() =>
      setOverflows(box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight),
    )
    observer.observe(box)
    return () => observer.disconnect()
  })
  return (
    <div
      ref={ref}
      tabIndex={overflows ? 0 : undefined}
      className={cn('relative overflow-auto -outline-offset-2', className)}
    >
      {children}
    </div>
  )
}

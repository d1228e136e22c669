import { Download } from 'lucide-react'
import NextLink from 'next/link'
import type { ComponentProps, ReactNode } from 'react'
import { type ButtonLook, buttonStyle } from './button'

/** Every page is made on request, so prefetching would ask the server for each link in sight and gain nothing. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, 'prefetch'>): ReactNode {
  return <NextLink {...props} prefetch={false} />
}

export function ButtonLink({
  variant,
  size,
  className,
  ...props
}: ComponentProps<typeof Link> & ButtonLook): ReactNode {
  return <Link {...props} className={buttonStyle({ variant, size }, className)} />
}

/** Fetches a file, which is no page for the router to open. */
export function DownloadLink({
  variant,
  size,
  className,
  children,
  ...props
}: ComponentProps<'a'> & ButtonLook): ReactNode {
  return (
    <a {...props} className={buttonStyle({ variant, size }, className)}>
      <Download />
      {children}
    </a>
  )
}

/** Plain text where there is nowhere to go. */
export function MaybeLink({
  href,
  ...props
}: {
  href?: string | null
  className: string
  children: ReactNode
}): ReactNode {
  return href ? <Link href={href} {...props} /> : props.children
}

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import type { Link } from '@/lib/assistant/skills/links'

export function MissingLinks({ links }: { links: Link[] }): ReactNode {
  const t = useTranslations('rules')
  const lines = new Set(links.map(({ file, line, target }) => t('missingLink', { file, line, target })))
  if (lines.size === 0) return null
  return (
    <Callout tone="warning">
      <ul className="wrap-anywhere max-h-40 overflow-y-auto">
        {[...lines].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Callout>
  )
}

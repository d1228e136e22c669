'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Card } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { useHydrated } from '@/components/ui/use-hydrated'

/** Without `origin`, the address that this page was opened at. */
export function OwnEndpoint({ origin }: { origin: string | null }): ReactNode {
  const t = useTranslations('mcp')
  const hydrated = useHydrated()
  const url = `${origin ?? (hydrated ? location.origin : '')}/api/v1/mcp`
  const paicha = { type: 'http', url, headers: { Authorization: 'Bearer TOKEN' } }
  return (
    <Card title={t('own')}>
      <p className="text-muted">{t('ownIntro')}</p>
      <pre className="wrap-anywhere select-all whitespace-pre-wrap rounded-md bg-subtle p-3 font-mono text-xs">
        {JSON.stringify({ mcpServers: { paicha } }, null, 2)}
      </pre>
      <Link href="/settings/account" className="inline-block text-accent underline">
        {t('makeToken')}
      </Link>
    </Card>
  )
}

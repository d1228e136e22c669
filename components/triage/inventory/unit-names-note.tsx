import { getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { Callout } from '@/components/ui/callout'
import { Link } from '@/components/ui/link'
import { listWrittenNames } from '@/lib/triage/units/unit-names'

/** Says that some hosts cannot reach their units yet. */
export async function UnitNamesNote(): Promise<ReactNode> {
  const [t, names] = await Promise.all([getTranslations('unitNames'), listWrittenNames({ proposes: false })])
  const open = names.filter(({ means }) => means === null)
  if (open.length === 0) return null
  return (
    <Callout tone="unknown">
      {t('open', { names: open.length, hosts: open.reduce((sum, { hosts }) => sum + hosts, 0) })}{' '}
      <Link href="/inventories" className="font-medium text-accent underline">
        {t('resolve')}
      </Link>
    </Callout>
  )
}

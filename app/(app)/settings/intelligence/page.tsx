import type { ReactNode } from 'react'
import { requireActor } from '@/app/_shared/session'
import { IntelImport } from '@/components/settings/intel-import'
import { IntelStock } from '@/components/settings/intel-stock'
import { hasRole } from '@/lib/accounts/roles'
import { intelOverview } from '@/lib/intel/overview'

export default async function IntelligencePage(): Promise<ReactNode> {
  const actor = await requireActor('/settings/intelligence')
  return (
    <>
      <IntelStock {...(await intelOverview())} />
      {hasRole(actor, 'analyst') && <IntelImport />}
    </>
  )
}

import { Server } from 'lucide-react'
import { getFormatter, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { titleFrom } from '@/app/_shared/page'
import { requireActor } from '@/app/_shared/session'
import { AddInventory } from '@/components/triage/inventory/add-inventory'
import { FailedSyncs } from '@/components/triage/inventory/failed-syncs'
import { InventoryBadges, InventoryFacts } from '@/components/triage/inventory/inventory-facts'
import { UnitNames } from '@/components/triage/inventory/unit-names'
import { CARD, EmptyState } from '@/components/ui/card'
import { Link } from '@/components/ui/link'
import { PAGE_TITLE, PageFrame } from '@/components/ui/shell/page-frame'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { FORMATS } from '@/lib/evidence/inventory/model'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listSyncStates } from '@/lib/triage/devices/sync'
import { listWrittenNames } from '@/lib/triage/units/unit-names'
import { listUnits } from '@/lib/triage/units/units'

export const generateMetadata = titleFrom((t) => t('inventory.title'))

export default async function InventoriesPage(): Promise<ReactNode> {
  const canChange = hasRole(await requireActor('/inventories'), 'analyst')
  const [t, inventories, written, units] = await Promise.all([
    getTranslations('inventory'),
    listInventories(),
    listWrittenNames(),
    listUnits(),
  ])
  const names = Object.values(FORMATS).flatMap(({ name, files }) => (files ? name : []))
  const formats = (await getFormatter()).list(names, { type: 'disjunction' })
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center gap-3">
        <h1 className={`${PAGE_TITLE} mr-auto`}>{t('title')}</h1>
        {canChange && <AddInventory />}
      </div>
      <FailedSyncs syncs={await listSyncStates()} />
      <div className={CARD}>
        {inventories.length === 0 && <EmptyState icon={Server} title={t('none')} hint={t('noneHint')} />}
        <ul className="divide-y">
          {inventories.map((inventory) => (
            <li key={inventory.id}>
              <Link
                href={`/inventories/${inventory.id}`}
                className="flex flex-wrap items-center gap-x-4 gap-y-1.5 px-4 py-2.5 hover:bg-subtle/60"
              >
                <div className="min-w-0 flex-1 basis-72 space-y-0.5">
                  <p className="truncate font-medium">{inventory.name}</p>
                  <InventoryFacts inventory={inventory} />
                </div>
                <InventoryBadges inventory={inventory} />
              </Link>
            </li>
          ))}
        </ul>
      </div>
      <UnitNames names={written} units={units.map(({ id, name }) => ({ id, name }))} canChange={canChange} />
      {canChange && (
        <p className="rounded-lg border border-edge/60 border-dashed px-4 py-6 text-center text-muted">
          {t('drop', { formats })}
        </p>
      )}
    </PageFrame>
  )
}

import { SearchX } from 'lucide-react'
import type { Metadata } from 'next'
import Form from 'next/form'
import { getTranslations } from 'next-intl/server'
import { cache, type ReactNode } from 'react'
import { type ItemProps, orNotFound } from '@/app/_shared/page'
import { pageParam, textParam } from '@/app/_shared/search-params'
import { requireActor } from '@/app/_shared/session'
import { AddInventory } from '@/components/triage/inventory/add-inventory'
import { CheckVulnerability } from '@/components/triage/inventory/check-vulnerability'
import { ComponentTable } from '@/components/triage/inventory/component-table'
import {
  InventoryBadges,
  InventoryFacts,
  UnreadRowsCard,
  Warnings,
} from '@/components/triage/inventory/inventory-facts'
import { UnitNames } from '@/components/triage/inventory/unit-names'
import { Card, EmptyState } from '@/components/ui/card'
import { ConfirmButton } from '@/components/ui/dialog'
import { Pager } from '@/components/ui/pager'
import { SearchBox } from '@/components/ui/search-box'
import { PageFrame } from '@/components/ui/shell/page-frame'
import { BackTitle } from '@/components/workflow/library/back-title'
import { COMPONENTS_PER_PAGE, searchComponents } from '@/lib/evidence/inventory/component-rows'
import { getInventory, listUnreadRows } from '@/lib/evidence/inventory/inventories'
import { hasRole } from '@/lib/platform/accounts/roles'
import { listWrittenNames } from '@/lib/triage/units/unit-names'
import { listUnits } from '@/lib/triage/units/units'
import { deleteInventoryAction } from '../actions'

const load = cache(async (id: string) => ({
  actor: await requireActor(`/inventories/${id}`),
  inventory: await orNotFound(getInventory(id)),
}))

export async function generateMetadata({ params }: ItemProps): Promise<Metadata> {
  return { title: (await load((await params).id)).inventory.name }
}

export default async function InventoryPage({ params, searchParams }: ItemProps): Promise<ReactNode> {
  const [{ id }, query] = await Promise.all([params, searchParams])
  const address = `/inventories/${id}`
  const { actor, inventory } = await load(id)
  const [q, page] = [textParam(query.q).trim(), pageParam(query.page)]
  const [t, { items, total }, unread, written, units] = await Promise.all([
    getTranslations('inventory'),
    searchComponents(id, q, page),
    orNotFound(listUnreadRows(id)),
    listWrittenNames({ inventoryId: id }),
    listUnits(),
  ])
  return (
    <PageFrame>
      <div className="flex flex-wrap items-center gap-x-2 gap-y-3">
        <div className="mr-auto min-w-0 space-y-1 wrap-anywhere">
          <BackTitle href="/inventories" label={t('title')}>
            {inventory.name}
          </BackTitle>
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1 pl-9">
            <InventoryBadges inventory={inventory} />
            <InventoryFacts inventory={inventory} />
          </div>
        </div>
        {hasRole(actor, 'analyst') && (
          <>
            <AddInventory replaces={id} />
            <ConfirmButton
              variant="danger"
              label={t('delete')}
              effect={t('deleteEffect', { name: inventory.name })}
              action={deleteInventoryAction.bind(null, id)}
            />
          </>
        )}
      </div>
      {/* The warnings start with one for each group of unread rows, which have a card of their own here. */}
      <Warnings warnings={inventory.warnings.slice(unread.length)} />
      {inventory.unread > 0 && <UnreadRowsCard count={inventory.unread} groups={unread} />}
      <UnitNames
        names={written}
        units={units.map((unit) => ({ id: unit.id, name: unit.name }))}
        canChange={hasRole(actor, 'analyst')}
      />
      <CheckVulnerability key={inventory.revision} inventoryId={id} />
      <Card
        flush
        title={t('components')}
        actions={
          <Form prefetch={false} action={address} scroll={false} className="w-80 max-w-[60%]">
            <SearchBox label={t('search')} searched={q} />
          </Form>
        }
      >
        {total === 0 ? (
          <EmptyState icon={SearchX} title={t(q ? 'noResults' : 'noComponents')} />
        ) : (
          <ComponentTable components={items} />
        )}
        <Pager
          page={page}
          size={COMPONENTS_PER_PAGE}
          total={total}
          hrefOf={(to) => `${address}?${new URLSearchParams({ ...(q && { q }), page: String(to) })}`}
        />
      </Card>
    </PageFrame>
  )
}

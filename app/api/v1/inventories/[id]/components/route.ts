import { componentsQuery } from '@/app/api/_shared/inventory-requests'
import { readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { searchComponents } from '@/lib/evidence/inventory/component-rows'
import { getInventory } from '@/lib/evidence/inventory/inventories'

export const GET = route(async ({ params, query }) => {
  const { q, page } = readQuery(query, componentsQuery)
  return searchComponents((await getInventory(params.id)).id, q, page)
})

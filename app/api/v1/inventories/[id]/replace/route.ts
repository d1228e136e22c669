import { importQuery, uploadedInventory } from '@/app/api/_shared/inventory-requests'
import { readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { importInventory } from '@/lib/evidence/inventory/inventories'
import { withPlainWarnings } from '@/lib/evidence/inventory/model'

export const POST = route(async ({ actor, request, params, query }) => {
  const file = await uploadedInventory(request, readQuery(query, importQuery))
  return withPlainWarnings(await importInventory(actor, { ...file, replaces: params.id }))
})

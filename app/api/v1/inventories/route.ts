import { importQuery, uploadedInventory } from '@/app/api/_shared/inventory-requests'
import { readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { importInventory, listInventories } from '@/lib/evidence/inventory/inventories'
import { withPlainWarnings } from '@/lib/evidence/inventory/model'

export const GET = route<object>(async () => ({
  inventories: (await listInventories()).map(withPlainWarnings),
}))

export const POST = route<object>(async ({ actor, request, query }) => {
  const file = await uploadedInventory(request, readQuery(query, importQuery))
  return withPlainWarnings(await importInventory(actor, file))
})

import { previewQuery, uploadedInventory } from '@/app/api/_shared/inventory-requests'
import { readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { previewInventory } from '@/lib/evidence/inventory/inventories'
import { withPlainWarnings } from '@/lib/evidence/inventory/model'

export const POST = route<object>(async ({ actor, request, query }) => {
  const file = await uploadedInventory(request, readQuery(query, previewQuery))
  return withPlainWarnings(await previewInventory(actor, file))
})

import { route } from '@/app/api/_shared/route'
import { deleteInventory, getInventory, listUnreadRows } from '@/lib/evidence/inventory/inventories'
import { withPlainWarnings } from '@/lib/evidence/inventory/model'

export const GET = route(async ({ params: { id } }) => ({
  ...withPlainWarnings(await getInventory(id)),
  unreadRows: await listUnreadRows(id),
}))

export const DELETE = route(async ({ actor, params: { id } }) => {
  await deleteInventory(actor, id)
  return { id, deleted: true }
})

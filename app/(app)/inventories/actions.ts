'use server'

import { redirect } from 'next/navigation'
import { asRole } from '@/app/_shared/action'
import type { Outcome } from '@/components/ui/outcome'
import { deleteInventory } from '@/lib/evidence/inventory/inventories'

export async function deleteInventoryAction(id: string): Promise<Outcome> {
  return asRole('analyst', async (actor) => {
    await deleteInventory(actor, id)
    redirect('/inventories')
  })
}

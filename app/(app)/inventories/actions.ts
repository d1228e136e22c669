'use server'

import { redirect } from 'next/navigation'
import { perform } from '@/app/_shared/action'
import { INVENTORIES } from '@/app/api/_operations/inventories'
import type { Outcome } from '@/components/ui/outcome'

export async function deleteInventoryAction(id: string): Promise<Outcome> {
  return perform(INVENTORIES.deleteInventory, { id }, () => redirect('/inventories'))
}

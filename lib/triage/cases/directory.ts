import type { Transaction } from '@/lib/platform/db/client'
import { createDirectory, type UnitDirectory } from '@/lib/triage/rules/hosts/unit-directory'

export async function loadDirectory(tx: Transaction): Promise<UnitDirectory> {
  const units = await tx.unit.findMany({ select: { id: true, name: true, archived: true } })
  return createDirectory(units, await tx.unitAlias.findMany())
}

import type { KevEntry } from '@/lib/evidence/model/vulnerability'
import { db } from '@/lib/platform/db/client'
import { refreshKevCopy } from './kev/look-up'
import { readKevEntry } from './kev/read-catalog'
import { loadServices } from './sources'
import { CHANGED_KEY } from './store'

/** When an import or a live reply last changed anything that is stored. */
export async function intelChangedAt(): Promise<Date | null> {
  return (await db().setting.findUnique({ where: { key: CHANGED_KEY } }))?.updatedAt ?? null
}

export async function listKev(): Promise<{ id: string; entry: KevEntry }[]> {
  const rows = await db().intelRecord.findMany({ where: { source: 'kev' }, orderBy: { id: 'asc' } })
  return rows.map(({ id, bodyJson }) => ({ id, entry: readKevEntry(JSON.parse(bodyJson)) }))
}

/** Downloads the catalog if it is due. A service that fails leaves the stored copy as it is. */
export async function refreshKev(): Promise<void> {
  await refreshKevCopy((await loadServices()).kev)
}

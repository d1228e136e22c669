import { LIMITS } from '@/lib/base/limits'
import { type Digest, digestReading, giveToUnit } from '@/lib/evidence/inventory/read-inventory'
import { type Connected, listSoftware } from './operations'

/** A device's software as an inventory of one unit. It runs in the pool, as the reading of a file does. */
export async function digestDevice(access: Connected, unit: string): Promise<Digest> {
  const listing = await listSoftware(access, { seconds: LIMITS.importSeconds - LIMITS.taskSeconds })
  giveToUnit(unit, listing)
  return digestReading({ format: 'device', listing, tables: [], problem: null }, 'import')
}

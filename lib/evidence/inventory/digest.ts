import { LIMITS } from '@/lib/base/limits'
import { andMore } from '@/lib/base/problems'
import type { InventoryPreview } from './model'
import { packComponents, storedInventory } from './packed-rows'
import { type InventoryFile, readInventory } from './read-inventory'

const SAMPLE_SIZE = 8

export interface Digest {
  preview: InventoryPreview
  /** The file's name, for an inventory that is given none. */
  label: string
  unreadJson: string
  batches: Uint8Array[]
}

/** All that the server needs of a file, so that it never holds the components as objects. */
export async function digestInventory(file: InventoryFile, use: 'preview' | 'import'): Promise<Digest> {
  const { format, listing, tables, problem } = await readInventory(file)
  const { components, hosts, unreadCount: unread, warnings, takenAt, label } = listing
  const more = warnings.length - LIMITS.rowsListed
  const isStored = use === 'import' && !problem
  return {
    preview: {
      format,
      components: components.length,
      hosts,
      unread,
      warnings: more > 0 ? [...warnings.slice(0, LIMITS.rowsListed), andMore(more)] : warnings,
      takenAt,
      tables,
      sample: components.slice(0, SAMPLE_SIZE),
      problem,
    },
    label,
    unreadJson: storedInventory.unread.write(isStored ? listing.unreadRows : []),
    batches: isStored ? packComponents(components) : [],
  }
}

import { deflateRawSync } from 'node:zlib'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { phraseSchema } from '@/lib/base/schemas'
import { keysOf } from '@/lib/evidence/matching/keys'
import { type Component, componentSchema } from '@/lib/evidence/model/component'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { correctionsSchema, unreadRowsSchema, writtenUnitsSchema } from './model'

export const BATCH = 5_000
const BATCH_CHARACTERS = 40_000_000
const KEY_LENGTH = 200

export const storedComponent = jsonColumn('InventoryComponent.bodyJson', componentSchema)
export const storedInventory = {
  warnings: jsonColumn('Inventory.warningsJson', z.array(phraseSchema)),
  unread: jsonColumn('Inventory.unreadJson', z.array(unreadRowsSchema)),
  units: jsonColumn('Inventory.unitsJson', writtenUnitsSchema),
  corrections: jsonColumn('Inventory.columnsJson', correctionsSchema),
}

/** Postgres refuses U+0000 and lone surrogates. */
export function storable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}]/gu, ' ')
}

/** An index entry has a size limit. Cut alike on both sides, keys that were equal stay equal. */
export function storedKeys(keys: string[]): string[] {
  return keys.map((key) => storable(key.slice(0, KEY_LENGTH)))
}

export function searchable(text: string): string {
  return storable(text).normalize('NFKC').toLowerCase()
}

/** Batches of rows as deflated text. Control characters part rows, columns and keys, since none is left in them. */
export function packComponents(components: Component[]): Uint8Array[] {
  const batches: Uint8Array[] = []
  for (let start = 0; start < components.length; start += BATCH) {
    const rows = components.slice(start, start + BATCH).map((component) => {
      const { host, ip, vendor, product, version, purl, cpe, owner, unit, system, findings } = component
      const more = [unit, system, ...Object.values(component.details ?? {}), ...findings]
      const words = searchable(
        [host, ip, vendor, product, version, purl, cpe, owner, ...more].filter(Boolean).join(' '),
      )
      return `${storedComponent.write(component)}\t${words}\t${storedKeys(keysOf(component)).join('\v')}`
    })
    const text = rows.join('\n')
    // A workbook can repeat one huge text in every row.
    if (text.length > BATCH_CHARACTERS) throw cellsTooLong()
    batches.push(deflateRawSync(text, { level: 1 }))
  }
  return batches
}

function cellsTooLong(): AppError {
  return new AppError('too-large', {
    en: 'The file’s cells are far longer than names and versions are. Check which columns are mapped.',
    zh: '文件中的单元格远长于正常的名称和版本，请检查各列的对应关系。',
  })
}

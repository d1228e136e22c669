import type pg from 'pg'
import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { sourceNameSchema } from '@/lib/evidence/model/claim'
import { reasonOf } from '../service'
import { type KevCatalog, saveKev } from '../sources/kev-catalog'
import { type Row, saveRows } from '../store'
import type { Item } from './item'

export const importResultSchema = z.object({
  /** Records, EPSS scores and Sigma rules that were added or brought up to date. */
  records: z.number(),
  /** `records`, by their source. */
  bySource: z.partialRecord(z.enum([...sourceNameSchema.exclude(['kev']).options, 'sigma']), z.number()),
  kevEntries: z.number(),
  /** Records and catalog entries of which the same or a newer copy was already stored. */
  unchanged: z.number(),
  /** Feeds and other lists in a known format, those that hold nothing included. */
  lists: z.number(),
  /** Of all that is counted here, the records that an interrupted import had already dealt with. */
  resumed: z.number(),
  skipped: z.array(z.object({ file: z.string(), reason: phraseSchema })),
  problems: z.array(z.object({ file: z.string(), message: phraseSchema })),
  /** How many more of those two there are. Only an upload's lists are cut. */
  unlisted: z.number().optional(),
})
export type ImportResult = z.infer<typeof importResultSchema>

const BATCH_ITEMS = 500
/** Small enough to be written before the collector moves it to the heap that is seldom swept. */
const BATCH_CHARACTERS = 200_000

export function emptyResult(): ImportResult {
  return {
    records: 0,
    bySource: {},
    kevEntries: 0,
    unchanged: 0,
    lists: 0,
    resumed: 0,
    skipped: [],
    problems: [],
  }
}

/** Items that are written together. Nothing of them shows in the result before that. */
export class Batch {
  private readonly rows = new Map<string, Row>()
  private readonly others: [file: string, Exclude<Item, { kind: 'row' }>][] = []
  private characters = 0

  get size(): number {
    return this.rows.size + this.others.length
  }

  /** A second copy of a record goes into the next batch, where the database picks the newer. */
  hasRoomFor(item: Item): boolean {
    if (this.size >= BATCH_ITEMS || this.characters >= BATCH_CHARACTERS) return false
    return item.kind !== 'row' || !this.rows.has(keyOf(item.row))
  }

  add(file: string, item: Item): void {
    if (item.kind === 'kev') this.characters += BATCH_CHARACTERS
    if (item.kind !== 'row') return void this.others.push([file, item])
    this.rows.set(keyOf(item.row), item.row)
    this.characters += item.row.bodyJson.length
  }

  async write(connection: pg.Client, result: ImportResult): Promise<void> {
    result.unchanged += this.rows.size
    for (const [source, count] of this.rows.size > 0
      ? await saveRows([...this.rows.values()], 'import', connection)
      : []) {
      result.records += count
      result.unchanged -= count
      result.bySource[source] = (result.bySource[source] ?? 0) + count
    }
    for (const [file, item] of this.others) {
      if (item.kind === 'kev') await importCatalog(item.catalog, file, result)
      else if (item.kind === 'list') result.lists++
      else if (item.kind === 'skipped') result.skipped.push({ file, reason: item.phrase })
      else result.problems.push({ file, message: item.phrase })
    }
  }
}

function keyOf({ source, id }: Row): string {
  return `${source} ${id}`
}

async function importCatalog(catalog: KevCatalog, file: string, result: ImportResult): Promise<void> {
  try {
    const outcome = await saveKev(catalog, 'import')
    if (outcome === 'saved') result.kevEntries = catalog.entries.size
    else result.unchanged += catalog.entries.size
    if (outcome !== 'older') return
    const reason = {
      en: `KEV catalog ${catalog.version} is older than the stored one, which was kept.`,
      zh: `KEV 目录 ${catalog.version} 比已存目录更旧，已保留现有目录。`,
    }
    result.skipped.push({ file, reason })
  } catch (error) {
    result.problems.push({ file, message: reasonOf(error) })
  }
}

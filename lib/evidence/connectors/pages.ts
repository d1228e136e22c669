import { createHash } from 'node:crypto'
import { listCut } from './device'

export interface Page<Row> {
  rows: Row[]
  /** `null` if the device does not say. */
  total: number | null
}

/**
 * Every row of a list, asking for pages from 0. A device may serve smaller pages than it was asked for, so
 * a short one ends nothing. Throws if the list ends before its total, or a page comes twice.
 */
export async function* readPages<Row>(ask: (page: number) => Promise<Page<Row>>): AsyncGenerator<Row> {
  const seen = new Set<string>()
  let [read, expected]: [number, number | null] = [0, null]
  for (let page = 0; ; page++) {
    const { rows, total } = await ask(page)
    // If the list shrinks meanwhile, rows slip onto pages that were read already.
    if (total !== null) expected = Math.max(total, expected ?? 0)
    if (rows.length === 0 && read >= (expected ?? 0)) return
    const digest = createHash('sha256').update(JSON.stringify(rows)).digest('base64')
    if (rows.length === 0 || seen.has(digest)) throw listCut(read, expected)
    seen.add(digest)
    read += rows.length
    yield* rows
    if (read === expected) return
  }
}

import { isCveId } from '@/lib/evidence/model/ids'
import { ask, type Consulted } from '../consult'
import { cvesOf, isOsvId } from '../record-ids'
import { impatient, type Service } from '../service'
import { loadRows, type StoredRow } from '../store'
import { fetchOsv } from './fetch'

/** Distributions can add hundreds of ids to one flaw. */
const MAX_LIVE_IDS = 20
const TOO_MANY = {
  en: `The flaw has more than ${MAX_LIVE_IDS} ids in OSV; the rest were looked for only among the stored records.`,
  zh: `该漏洞在 OSV 中的编号超过 ${MAX_LIVE_IDS} 个，其余编号仅在本地记录中查找。`,
}

/** Follows aliases outwards from `id`, and from those that other sources give, but never into another CVE. */
export async function consultOsv(service: Service, id: string, known: Promise<string[]>): Promise<Consulted> {
  const found = new Map<string, StoredRow>()
  const seen = new Set<string>()
  const result: Consulted = { rows: [], aliases: [], answered: service.address !== null, failure: null }
  const isOurs = (row: StoredRow): boolean =>
    !isCveId(id) || cvesOf(row).length === 0 || cvesOf(row).includes(id)

  async function visit(ids: string[], timed: Service): Promise<void> {
    const fresh = [...new Set(ids)].filter(
      (each) => !seen.has(each) && isOsvId(each) && (each === id || !isCveId(each)),
    )
    if (fresh.length === 0) return
    // GitHub's records hold the package ranges, so they come first.
    fresh.sort((a, b) => Number(b.startsWith('GHSA')) - Number(a.startsWith('GHSA')))
    const live = fresh.slice(0, Math.max(0, MAX_LIVE_IDS - seen.size))
    if (service.address && live.length < fresh.length) result.failure ??= TOO_MANY
    for (const each of fresh) seen.add(each)
    const stored = await loadRows('osv', fresh)
    const answers = await Promise.all(
      live.map((each) =>
        ask(
          timed,
          fetchOsv,
          each,
          stored.filter((row) => row.id === each),
        ),
      ),
    )
    result.failure ??= answers.find(({ failure }) => failure)?.failure ?? null
    const rows = (service.address ? await loadRows('osv', fresh) : stored).filter(isOurs)
    for (const row of rows) found.set(row.id, row)
    // A record of several CVEs also lists the other flaws' ids.
    const onward = rows.flatMap((row) => (cvesOf(row).length > 1 ? [row.id] : [row.id, ...row.aliases]))
    await visit([...answers.flatMap(({ aliases }) => aliases), ...onward], timed)
  }

  // Each with its own time, so that a slow source of aliases does not pass for a failure of OSV.
  await Promise.all([visit([id], impatient(service)), known.then((ids) => visit(ids, impatient(service)))])
  const rows = [...found.values()].sort((a, b) => a.id.localeCompare(b.id, 'en'))
  return { ...result, rows, answered: result.answered && !result.failure }
}

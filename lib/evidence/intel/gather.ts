import { isCveId } from '@/lib/evidence/model/ids'
import { type Consulted, consult } from './consult'
import { type CveAnswer, consultCve } from './cve/look-up'
import { fetchEpss } from './epss/fetch'
import { fetchNvd } from './nvd/fetch'
import { fetchOsv } from './osv/fetch'
import { consultOsv } from './osv/look-up'
import { cvesOf, isOsvId, isThreatBookId } from './record-ids'
import { impatient } from './service'
import type { Services } from './sources'
import { loadRows, type RowSource, type StoredRow } from './store'
import { fetchThreatBook } from './threatbook/fetch'

/** Of the sources that can be asked about the id, in the order in which they are shown. */
export type Answers = Map<Exclude<RowSource, 'cve'>, Consulted>

/** Asks every source but KEV about a CVE, all at once. `known` are aliases that are to be followed too. */
export async function gatherCve(
  services: Services,
  id: string,
  known: string[],
): Promise<{ cve: CveAnswer; answers: Answers }> {
  const pending = consultCve(impatient(services.cve), id)
  const aliases = pending.then(({ record }) => [...known, ...(record?.aliases ?? [])])
  const [cve, nvd, osv, epss, cnvd, threatbook] = await Promise.all([
    pending,
    consult('nvd', impatient(services.nvd), fetchNvd, id),
    consultOsv(services.osv, id, aliases),
    consult('epss', impatient(services.epss), fetchEpss, id),
    storedCnvd(id),
    consult('threatbook', impatient(services.threatbook), fetchThreatBook, id),
  ])
  return { cve, answers: new Map(Object.entries({ nvd, osv, epss, cnvd, threatbook })) as Answers }
}

/** Asks the sources that hold ids of another scheme, and finds the CVEs that the id stands for. */
export async function gatherOther(
  services: Services,
  id: string,
): Promise<{ cves: string[]; answers: Answers }> {
  const [osv, cnvd, threatbook, naming] = await Promise.all([
    isOsvId(id) && consult('osv', impatient(services.osv), fetchOsv, id),
    id.startsWith('CNVD-') && storedCnvd(id),
    isThreatBookId(id) && consult('threatbook', impatient(services.threatbook), fetchThreatBook, id),
    loadRows('cve', [id]),
  ])
  const answers = new Map(Object.entries({ osv, cnvd, threatbook }).filter(([, answer]) => answer)) as Answers
  const rows = [...answers.values()].flatMap((answer) => answer.rows)
  const cvesIn = (some: StoredRow[]): string[] => [...new Set(some.flatMap(cvesOf))]
  // The id's own record is believed before what others say about it.
  const cves =
    [
      cvesIn(rows.filter((row) => row.id === id)),
      osv ? osv.aliases.filter(isCveId) : [],
      cvesIn([...rows, ...naming]),
    ].find((each) => each.length > 0) ?? []
  if (!osv || cves.length > 0) return { cves, answers }
  // Its CVE may be named only by one of its aliases.
  const group = await consultOsv(services.osv, id, Promise.resolve([]))
  return { cves: cvesIn(group.rows), answers: answers.set('osv', group) }
}

/** Adds what was found under the first id to what was found under its CVE. */
export function withEarlier(answers: Answers, earlier: Answers, id: string): Answers {
  return new Map(
    [...answers].map(([source, answer]) => {
      const before = earlier.get(source)
      const own = before?.rows.filter((row) => row.id === id && !answer.rows.some((each) => each.id === id))
      const failure = answer.failure ?? before?.failure ?? null
      return [
        source,
        { ...answer, rows: [...(own ?? []), ...answer.rows], failure, answered: answer.answered && !failure },
      ]
    }),
  )
}

async function storedCnvd(id: string): Promise<Consulted> {
  return { rows: await loadRows('cnvd', [id]), aliases: [], answered: false, failure: null }
}

import type { Phrase } from '@/lib/base/language'
import { sentences } from '@/lib/base/text'
import { digestService, PATIENCE_MS, reasonOf, type Service, tooSlow, waitAtMost } from './service'
import type { Consulted, Fetched } from './sources/source'
import { loadRows, type StoredRow, type StoredSource, saveReply } from './store'

type Fetcher = (service: Service, id: string) => Promise<Fetched>
type Asked = Omit<Consulted, 'rows'>

/** A flaw that a source lacks may be there within the hour. */
const ABSENCE_MS = 10 * 60_000

const STILL_ASKING: Phrase = {
  en: 'The request goes on, so look it up again in a minute or two.',
  zh: '请求仍在继续，请一两分钟后重新查询。',
}

/** Requests under way, and answers that left nothing to store. In order of expiry. */
const recent = new Map<string, { until: number; answer: Promise<Asked> }>()

let waitsForSlow = false

/** For a command, whose process ends before a late answer could serve the next look-up. */
export async function waitingForSlowSources<T>(work: () => Promise<T>): Promise<T> {
  waitsForSlow = true
  return work().finally(() => {
    waitsForSlow = false
  })
}

/** What `source` holds for `id`, brought up to date first when the service may be asked. */
export async function consult(
  source: StoredSource,
  service: Service,
  fetcher: Fetcher | undefined,
  id: string,
): Promise<Consulted> {
  const stored = await loadRows(source, [id])
  if (!fetcher) return { rows: stored, aliases: [], answered: false, failure: null }
  const asked = await askService(service, fetcher, id, stored)
  return { ...asked, rows: service.address ? await loadRows(source, [id]) : stored }
}

export async function askService(
  service: Service,
  fetcher: Fetcher,
  id: string,
  stored: StoredRow[],
): Promise<Asked> {
  const now = Date.now()
  const isFresh = stored.some(
    (row) => row.origin === 'live' && now - row.fetchedAt.getTime() < service.freshForMs,
  )
  if (service.address === null || isFresh) return { aliases: [], answered: isFresh, failure: null }
  for (const [key, { until }] of recent) {
    if (until > now) break
    recent.delete(key)
  }
  const key = `${digestService(service)} ${id}`
  const entry = recent.get(key) ?? {
    until: now + ABSENCE_MS,
    answer: fetchAndStore(service, fetcher, id, key),
  }
  recent.set(key, entry)
  if (!service.isSlow || !service.deadline || waitsForSlow) return entry.answer
  const failure = sentences(tooSlow(service, PATIENCE_MS), STILL_ASKING)
  return waitAtMost(service.deadline - now, entry.answer, { aliases: [], answered: false, failure })
}

async function fetchAndStore(service: Service, fetcher: Fetcher, id: string, key: string): Promise<Asked> {
  try {
    const { rows, aliases = [] } = await fetcher(service, id)
    const saved = await Promise.all(rows.map(saveReply))
    if (saved.includes(true)) recent.delete(key)
    return { aliases, answered: true, failure: null }
  } catch (error) {
    recent.delete(key)
    return { aliases: [], answered: false, failure: reasonOf(error) }
  }
}

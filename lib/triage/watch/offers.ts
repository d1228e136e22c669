import { randomUUID } from 'node:crypto'
import { type Phrase, verbatim } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { isAdvisoryId } from '@/lib/evidence/model/ids'
import { NO_FACTS, type TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Prisma, WatchFlag } from '@/lib/platform/db/generated/client'
import type { HostAtRisk } from './assets'
import { type News, storedNews, type Weight } from './columns'
import { describeCounts } from './news'
import { isExploited, isWorse, weigh } from './rank'

/** A flag for a flaw that matches an asset, and that nobody may have triaged yet. */
export interface Offer {
  id: string
  flawIds: string[]
  news: News & { weight: Weight }
  /** One for each host at risk: twice its key, and one more if it is known to be affected. */
  marks: number[]
}

const NO_WEIGHT: Weight = { rank: 0, severity: 0, affected: 0, atRisk: 0 }

/** Its mark is no host's, so the dismissal of what was found earlier does not hide it. */
export function makeUncheckedOffer(id: string, news: News): Offer {
  return { id, flawIds: [id], news: { ...news, weight: NO_WEIGHT }, marks: [-2] }
}

const TITLE_LENGTH = 140

/** What its triage starts with. */
export function factsOf({ id, claims, kevEntry }: Intelligence): TypedFacts {
  // Such a triage gets a local id, and looks up its alias.
  if (isAdvisoryId(id)) return { ...NO_FACTS, alias: id }
  // With no ranges to go by, the catalog's own product name still finds hosts to ask about.
  if (!kevEntry || claims?.length) return NO_FACTS
  return { ...NO_FACTS, name: kevEntry.name, product: `${kevEntry.vendor} ${kevEntry.product}` }
}

export function makeOffer(intelligence: Intelligence, hosts: HostAtRisk[]): Offer {
  const { id, aliases = [], record, kevEntry } = intelligence
  const weight = weigh(intelligence, hosts)
  const score = record?.scores[0]?.score.toFixed(1)
  const exposed = hosts.filter(({ exposure }) => exposure === 'yes').length
  const critical = hosts.filter(({ criticality }) => criticality === 'critical').length
  const lines: Phrase[] = present([
    kevEntry
      ? { en: `Listed in KEV on ${kevEntry.addedOn}.`, zh: `于 ${kevEntry.addedOn} 列入 KEV 目录。` }
      : isExploited(intelligence) && { en: 'Known to be exploited.', zh: '已确认遭在野利用。' },
    score !== undefined && { en: `CVSS ${score}.`, zh: `CVSS 评分 ${score}。` },
    ...describeCounts([
      [weight.affected, { en: 'Affected', zh: '受影响' }],
      [
        weight.atRisk - weight.affected,
        { en: 'Possibly affected, to be checked', zh: '可能受影响，有待核实' },
      ],
      [exposed, { en: 'Facing the internet', zh: '其中暴露于互联网' }],
      [critical, { en: 'Critical', zh: '其中核心资产' }],
    ]),
  ])
  const name = kevEntry?.name || record?.title || record?.products[0]?.name || id
  const title = verbatim(name.length > TITLE_LENGTH ? `${name.slice(0, TITLE_LENGTH).toWellFormed()}…` : name)
  const marks = hosts.map(({ hostKey, status }) => 2 * hostKey + Number(status === 'affected'))
  return {
    id,
    flawIds: [id, ...aliases],
    news: { title, lines, facts: factsOf(intelligence), weight },
    marks,
  }
}

const digestOf = (marks: number[]): number => marks.reduce((sum, mark) => (sum + mark) % 2 ** 50, 0)

/** Whether the `settled` flag still covers the offer. The first check after it was settled lists its hosts. */
async function isCovered(tx: Transaction, settled: WatchFlag, { news, marks }: Offer): Promise<boolean> {
  const digest = digestOf(marks)
  // Release 0.1.0 did not note how bad it was, so today's state stands for that.
  const before = { ...news, hosts: { digest }, ...storedNews.readOrSkip(settled.newsJson) }
  if (isWorse(news.weight, before.weight)) return false
  if ('marks' in before.hosts) {
    const seen = new Set(before.hosts.marks)
    return marks.every((mark) => seen.has(mark) || (mark % 2 === 0 && seen.has(mark + 1)))
  }
  if (before.hosts.digest !== digest) return false
  const newsJson = storedNews.write({ ...before, hosts: { digest, marks } })
  await tx.watchFlag.update({ where: { id: settled.id }, data: { newsJson } })
  return true
}

/**
 * Makes the open offers for the `checked` ids those that were found. One that was dismissed, under any of
 * its flaw's ids, comes back only while it is worse than it was then, or puts another host at risk.
 */
export async function storeOffers(
  tx: Transaction,
  found: Offer[],
  checked: string[],
  triaged: Set<string>,
): Promise<void> {
  const names = [...checked, ...found.flatMap(({ flawIds }) => flawIds)]
  const stored = await tx.watchFlag.findMany({
    where: { runId: null, vulnerabilityId: { in: names } },
    orderBy: { id: 'desc' },
  })
  const stale = new Set(stored.filter((row) => !row.settledAt && checked.includes(row.vulnerabilityId)))
  const fresh: Prisma.WatchFlagCreateManyInput[] = []
  for (const offer of found) {
    const { id, flawIds, news, marks } = offer
    const newsJson = storedNews.write({ ...news, hosts: { digest: digestOf(marks) } })
    const settled = stored.find((row) => row.settledAt && flawIds.includes(row.vulnerabilityId))
    if (settled && (await isCovered(tx, settled, offer))) continue
    const data = {
      newsJson,
      flawIds,
      rank: news.weight.rank,
      triaged: flawIds.some((each) => triaged.has(each)),
    }
    const open = [...stale].find((row) => row.vulnerabilityId === id)
    if (!open) fresh.push({ ...data, key: randomUUID(), vulnerabilityId: id, inventoryIds: [] })
    else {
      stale.delete(open)
      if (open.newsJson === newsJson && open.flawIds.join() === flawIds.join()) continue
      await tx.watchFlag.updateMany({ where: { id: open.id, settledAt: null }, data })
    }
  }
  // A dismissal from 0.1.0 that has no host today covers none that comes later.
  const offered = new Set(found.flatMap(({ flawIds }) => flawIds))
  for (const { id, vulnerabilityId, settledAt, newsJson } of stored) {
    const news = settledAt && !offered.has(vulnerabilityId) ? storedNews.readOrSkip(newsJson) : null
    if (!news || news.weight) continue
    await tx.watchFlag.update({
      where: { id },
      data: { newsJson: storedNews.write({ ...news, weight: NO_WEIGHT }) },
    })
  }
  await tx.watchFlag.deleteMany({ where: { id: { in: [...stale].map(({ id }) => id) }, settledAt: null } })
  await tx.watchFlag.createMany({ data: fresh })
}

/** The ids and aliases of the real triages that were not cancelled and have not failed. */
export async function listTriagedIds(): Promise<Set<string>> {
  const rows = await db().$queryRaw<{ id: string | null }[]>`
    SELECT DISTINCT unnest(ARRAY["vulnerabilityId", substring("factsJson" FROM '"alias":"([^"]+)"')]) AS id
    FROM "Triage" JOIN "Run" ON id = "runId" WHERE purpose = 'real' AND status NOT IN ('cancelled', 'failed')`
  return new Set(present(rows.map(({ id }) => id)))
}

/** Such an offer is hidden, not removed, since its triage may yet be cancelled. */
export async function hideTriaged(triaged: Set<string>): Promise<void> {
  await db().$executeRaw`
    UPDATE "WatchFlag" SET triaged = NOT triaged
    WHERE "runId" IS NULL AND "settledAt" IS NULL AND triaged <> EXISTS (
      SELECT FROM unnest("flawIds" || "vulnerabilityId") name
      WHERE (name IN (SELECT unnest(${[...triaged]}::text[]))) IS TRUE)`
}

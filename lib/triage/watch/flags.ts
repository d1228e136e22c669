import { createHash } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import type { JsonObject } from '@/lib/base/json'
import { getPublished } from '@/lib/engine/library/workflows'
import { storedRun } from '@/lib/engine/runs/columns'
import { queueRunIn } from '@/lib/engine/runs/start-run'
import { listInventories } from '@/lib/evidence/inventory/inventories'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { Prisma, WatchFlag } from '@/lib/platform/db/generated/client'
import { UNREADABLE } from '@/lib/platform/db/json-column'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import { queue } from '@/lib/platform/db/queue'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { refreshIntelligence } from '@/lib/triage/cases/change-case'
import { compareInventories } from '@/lib/triage/cases/compare'
import { loadCase } from '@/lib/triage/cases/load-case'
import { FIRST, type News, storedNews } from './columns'

export interface Flag extends Pick<News, 'title' | 'lines'> {
  id: string
  vulnerabilityId: string
  /** The triage, or `null` for a flaw that nobody has triaged. */
  runId: string | null
  /** The triage has not ended, so it is checked again in place. */
  open: boolean
  createdAt: string
}

export interface FoundFlag {
  vulnerabilityId: string
  runId: string
  rank: number
  news: News
  /** Tells this news from other news in the same words, such as one more host on another day. */
  about: unknown
  inventoryIds: string[]
}

/** Makes the open flags of the `checked` runs those that were found. One that was dismissed stays so until its news changes. */
export async function storeFlags(found: FoundFlag[], checked: string[]): Promise<void> {
  const rows = found.map(({ news, about, ...flag }) => ({
    ...flag,
    newsJson: storedNews.write(news),
    // Stored keys were made with `zh` first. In another order, a dismissed flag would come back.
    key: createHash('sha256')
      .update(
        JSON.stringify([
          flag.vulnerabilityId,
          flag.runId,
          news.lines.map(({ zh, en }) => ({ zh, en })),
          about,
        ]),
      )
      .digest('hex'),
  }))
  await db().$transaction(async (tx) => {
    await tx.watchFlag.deleteMany({
      where: {
        settledAt: null,
        runId: { in: checked },
        key: { notIn: rows.map(({ key }) => key) },
      },
    })
    for (const row of rows) {
      await tx.watchFlag.upsert({
        where: { key: row.key },
        create: row,
        update: { inventoryIds: row.inventoryIds, rank: row.rank },
      })
    }
  })
}

export async function dropFlagsExceptOn(runIds: string[]): Promise<void> {
  await db().$executeRaw`
    DELETE FROM "WatchFlag" WHERE "settledAt" IS NULL AND "runId" IS NOT NULL AND "runId" <> ALL(${runIds}::text[])`
}

export const FLAGS_PER_PAGE = 100
const SHOWN = { settledAt: null, triaged: false }
const KINDS = { triages: { runId: { not: null } }, offers: { runId: null } }
export type FlagKind = keyof typeof KINDS

export interface FlagPage {
  flags: Flag[]
  total: number
}

/** The most pressing first. */
export async function pageOfFlags(kind: FlagKind, page: number, size = FLAGS_PER_PAGE): Promise<FlagPage> {
  const [flags, total] = await Promise.all([
    findFlags(KINDS[kind], { skip: (page - 1) * size, take: size }),
    db().watchFlag.count({ where: { ...SHOWN, ...KINDS[kind] } }),
  ])
  return { flags, total }
}

/** Those of one triage, or of all. */
export function listFlags(only?: { runId: string }): Promise<Flag[]> {
  return findFlags(only ?? KINDS.triages)
}

async function findFlags(
  where: Prisma.WatchFlagWhereInput,
  part?: { skip: number; take: number },
): Promise<Flag[]> {
  const rows = await db().watchFlag.findMany({
    where: { ...SHOWN, ...where },
    orderBy: [{ rank: 'desc' }, { vulnerabilityId: 'desc' }, { id: 'desc' }],
    ...part,
  })
  const open = await findOpenRuns(rows)
  return rows.map(({ id, vulnerabilityId, runId, newsJson, createdAt }) => {
    const { title, lines } = storedNews.readOrSkip(newsJson) ?? { title: UNREADABLE, lines: [] }
    const isOpen = runId !== null && open.has(runId)
    return { id, vulnerabilityId, runId, open: isOpen, title, lines, createdAt: createdAt.toISOString() }
  })
}

async function findOpenRuns(flags: WatchFlag[]): Promise<Set<string>> {
  if (flags.length === 0) return new Set()
  const where = { id: { in: flags.flatMap(({ runId }) => runId ?? []) }, status: { in: ACTIVE } }
  return new Set((await db().run.findMany({ where, select: { id: true } })).map(({ id }) => id))
}

export async function dismissFlag(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  const flag = await getFlag(id)
  await db().$transaction(async (tx) => {
    if (await settle(tx, flag))
      await audit(
        tx,
        actor,
        'watch.dismissed',
        flag.runId ?? flag.vulnerabilityId,
        storedNews.readOrSkip(flag.newsJson),
      )
  })
}

/**
 * Reopens the flagged triage as a new run, or starts one. One that is still open is looked up and matched
 * again instead. A second click gets the same run.
 */
export async function startFromFlag(actor: Actor, id: string): Promise<string> {
  requireRole(actor, 'analyst')
  const flag = await getFlag(id)
  const stored = new Set((await listInventories()).map((inventory) => inventory.id))
  const inventoryIds = flag.runId ? flag.inventoryIds.filter((each) => stored.has(each)) : [...stored]
  if (flag.runId && (await findOpenRuns([flag])).size > 0) {
    await refreshIntelligence(actor, flag.runId)
    if (inventoryIds.length > 0) await compareInventories(actor, flag.runId, inventoryIds)
    await settle(db(), flag)
    return flag.runId
  }
  const { workflowId, input } = await startOf(flag)
  const [published] = await Promise.all([getPublished(workflowId), queue()])
  return db().$transaction(async (tx) => {
    await settle(tx, flag)
    const run = { workflowId, ...published, input: { ...input, inventoryIds }, startKey: `watch:${flag.id}` }
    return queueRunIn(tx, actor, { ...run, purpose: 'real' })
  })
}

async function startOf({
  runId,
  vulnerabilityId,
  newsJson,
}: WatchFlag): Promise<{ workflowId: string; input: JsonObject }> {
  if (!runId)
    return {
      workflowId: VULN_TRIAGE,
      input: { text: vulnerabilityId, facts: storedNews.read(newsJson).facts },
    }
  const { notice } = await loadCase(runId)
  const { workflowId, inputJson } = await db().run.findUniqueOrThrow({ where: { id: runId } })
  const { inventoryId: _, ...input } = storedRun.input.read(inputJson)
  // The first text may have named several flaws, and the notice's deadline was for the first report.
  const text = vulnerabilityId.startsWith('LOCAL-') ? input.text : vulnerabilityId
  return { workflowId, input: { ...input, text, notice: { ...notice, deadline: null }, earlierRunId: runId } }
}

async function settle(
  tx: Prisma.TransactionClient,
  { id, runId, vulnerabilityId }: WatchFlag,
): Promise<boolean> {
  const { count } = await tx.watchFlag.updateMany({
    where: { id, settledAt: null },
    data: { settledAt: new Date() },
  })
  // Its next check lists the hosts that this covers. That too locks the flag before the flaw.
  if (!runId) await tx.watchedFlaw.updateMany({ where: { id: vulnerabilityId }, data: { due: FIRST } })
  return count > 0
}

/** An offer whose triage was started, but was cancelled or has failed, was never dismissed. */
export async function renewAbandonedOffers(): Promise<void> {
  await db().$executeRaw`
    WITH abandoned AS (
      DELETE FROM "WatchFlag" flag USING "Run" run
      WHERE flag."runId" IS NULL AND flag."settledAt" IS NOT NULL
        AND run."startKey" = 'watch:' || flag.id AND run.status IN ('cancelled', 'failed')
      RETURNING "flawIds" || "vulnerabilityId" AS names)
    UPDATE "WatchedFlaw" SET due = ${FIRST} WHERE id = ANY(ARRAY(SELECT unnest(names) FROM abandoned))`
}

async function getFlag(id: string): Promise<WatchFlag> {
  const flag = await db().watchFlag.findUnique({ where: { id: lookupKey(id) } })
  if (flag) return flag
  throw new AppError('flag-not-found', {
    en: 'This flag has been replaced by newer news, or no longer applies. Reload the page.',
    zh: '该提醒已被更新的情况取代或不再适用，请刷新页面。',
  })
}

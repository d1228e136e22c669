import { createHash } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { optional, plainLine } from '@/lib/base/fields'
import { DAY_MS } from '@/lib/base/time'
import { topicsOf } from '@/lib/evidence/connectors/operations'
import { ownerKey } from '@/lib/evidence/model/unit-names'
import type { SearchRequest } from '@/lib/evidence/searches/model'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { log } from '@/lib/platform/config/log'
import { ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { loadCase } from '@/lib/triage/cases/load-case'
import { requireAmendable } from '@/lib/triage/cases/parts'
import type { Host } from '@/lib/triage/rules/case'
import { buildSearchRequest, listSearchHosts } from '@/lib/triage/rules/searches/request'
import { ownPart, unitPart } from '@/lib/triage/rules/units'
import { recordSearch } from '@/lib/triage/searches/record-search'
import { requirePart } from '@/lib/triage/searches/request'
import { type ConnectedTool, listConnectedTools } from './access'
import { askTool } from './ask'

// Devices are searched beside a triage's run and not in it, so that no question waits for one. What is due
// follows from rows alone, so a search that a restart cut off is made again.

interface Due {
  runId: string
  changedAt: Date | null
}

/** After a first, second and third failure. */
const RETRY_MINUTES = [2, 15, 120]
const LOOK_MS = 250

async function listSearchingTools(): Promise<ConnectedTool[]> {
  return (await listConnectedTools()).filter(({ connection }) => topicsOf(connection.type).length > 0)
}

/** The newest triage that has open questions and something that the tool has not seen, or that it has searched and that has changed since. */
async function findDue({ id, connection }: ConnectedTool): Promise<Due | undefined> {
  const now = new Date()
  const [due] = await db().$queryRaw<Due[]>`
    SELECT t."runId", t."changedAt" FROM (
      SELECT "runId", true AS open FROM "Question" WHERE state = 'open'
      UNION SELECT "runId", false FROM "Triage" WHERE "changedAt" > ${new Date(now.getTime() - 7 * DAY_MS)}
      UNION SELECT "runId", false FROM "DeviceSearch" WHERE "againAt" <= ${now}
    ) c JOIN "Triage" t USING ("runId") JOIN "Run" r ON r.id = c."runId"
    LEFT JOIN "DeviceSearch" d ON d."runId" = c."runId" AND d."toolId" = ${id}
    WHERE r.purpose = 'real' AND r.status NOT IN ('failed', 'cancelled') AND CASE
      WHEN d."runId" IS NULL THEN c.open
      ELSE d."changedAt" IS DISTINCT FROM t."changedAt" OR (c.open AND d."savedAt" <> ${connection.savedAt})
        OR (d."againAt" <= ${now} AND (c.open OR d.failures = 0)) END
    ORDER BY r."createdAt" DESC LIMIT 1`
  return due
}

export async function hasDueSearches(): Promise<boolean> {
  for (const tool of await listSearchingTools()) if (await findDue(tool)) return true
  return false
}

export const searchAgainSchema = z.object({ unitId: optional(plainLine) })

/** Has a worker search the tools that cover one part again, up to now. Returns their names. */
export async function searchAgain(actor: Actor, runId: string, unitId: string | null): Promise<string[]> {
  requireRole(actor, 'analyst')
  const part = requirePart(await loadCase(runId), unitId)
  // The organisation's part also has the searches of units that the triage has not been sent to.
  const tools = (await listSearchingTools()).filter(
    ({ id, connection }) =>
      connection.unitId === unitId || part.searches?.some(({ searcher }) => searcher.key === id),
  )
  await db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId))
    const update = { againAt: new Date(), failures: 0 }
    for (const { id: toolId } of tools) {
      const create = { runId, toolId, savedAt: '', ...update }
      await tx.deviceSearch.upsert({ where: { runId_toolId: { runId, toolId } }, create, update })
    }
  })
  return tools.map(({ name }) => name)
}

/** Each device works through one triage at a time, and none waits for another. Returns when nothing is due. */
export async function searchDueDevices(signal: AbortSignal): Promise<void> {
  const busy = new Map<string, Promise<unknown>>()
  const faults: unknown[] = []
  try {
    for (let wasBusy = true; wasBusy && faults.length === 0 && !signal.aborted; ) {
      wasBusy = busy.size > 0
      for (const tool of await listSearchingTools()) {
        const due = busy.has(tool.id) ? undefined : await findDue(tool)
        if (!due) continue
        wasBusy = true
        const work = searchTriage(tool, due, signal).catch((error: unknown) => faults.push(error))
        busy.set(
          tool.id,
          work.finally(() => busy.delete(tool.id)),
        )
      }
      if (busy.size > 0) await Promise.race([...busy.values(), sleep(LOOK_MS)])
    }
  } finally {
    await Promise.all(busy.values())
  }
  if (faults.length > 0 && !signal.aborted) throw faults[0]
}

async function searchTriage(
  tool: ConnectedTool,
  { runId, changedAt }: Due,
  signal: AbortSignal,
): Promise<void> {
  const key = { runId, toolId: tool.id }
  const before = await db().deviceSearch.findUnique({ where: { runId_toolId: key } })
  const isAgain = before?.againAt != null && before.againAt <= new Date()
  let [asked, hasFailed]: [string[], boolean | undefined] = [before?.asked ?? [], undefined]
  try {
    const part = await findCoveredPart(tool, runId)
    const [items, known] = [part ? listItems(tool, part.unitId, part.request) : [], new Set(asked)]
    if (part && (isAgain || items.some((item) => !known.has(item)))) {
      hasFailed = await searchPart(tool, runId, part, signal)
      asked = items
    } else if (!part) [asked, hasFailed] = [[], false]
  } catch (error) {
    signal.throwIfAborted()
    log.warn('A detection tool’s search was not stored', { tool: tool.name, runId, error })
    hasFailed = true
  }
  const failures = hasFailed ? (before?.failures ?? 0) + 1 : 0
  const minutes = RETRY_MINUTES[failures - 1]
  const againAt = minutes ? new Date(Date.now() + minutes * 60_000) : null
  const row = {
    changedAt,
    savedAt: tool.connection.savedAt,
    asked,
    ...(hasFailed !== undefined && { failures, againAt }),
  }
  await db().deviceSearch.upsert({ where: { runId_toolId: key }, create: { ...key, ...row }, update: row })
}

interface CoveredPart {
  unitId: string | null
  request: SearchRequest
  /** Names that another unit's hosts in the same table have too. This device cannot vouch for those. */
  shared?: Set<string>
}

/** A unit's hosts are in its own part once the triage has been sent there, and until then in the organisation's. */
async function findCoveredPart(
  { connection: { unitId } }: ConnectedTool,
  runId: string,
): Promise<CoveredPart | null> {
  const [triage, timeZone, now] = [await loadCase(runId), await getTimeZone(), new Date().toISOString()]
  const sentTo = triage.units?.find(({ id }) => id === unitId)
  if (sentTo) return { unitId, request: buildSearchRequest(unitPart(triage, sentTo), timeZone, now) }
  const unit = unitId === null ? null : await db().unit.findUniqueOrThrow({ where: { id: unitId } })
  const isOwn = (host: Host): boolean => ownerKey(host) === ownerKey({ unit: unit?.name })
  const hosts = triage.hosts.filter(isOwn)
  const others = listSearchHosts(triage.hosts.filter((host) => !isOwn(host)))
  const shared = new Set(others.map(({ name }) => name.toLowerCase()))
  const request = buildSearchRequest({ ...ownPart(triage), hosts }, timeZone, now)
  return unit && request.hosts.length === 0 ? null : { unitId: null, request, shared }
}

/** Returns whether a search failed. */
async function searchPart(
  tool: ConnectedTool,
  runId: string,
  { unitId, request, shared }: CoveredPart,
  signal: AbortSignal,
): Promise<boolean> {
  const searches = await Promise.all(
    topicsOf(tool.connection.type).map((topic) => askTool(tool, topic, request, signal)),
  )
  for (const search of searches) {
    // Only the question about attempts is told that there was nothing to search for.
    const isIdle = search.topic !== 'traces' && search.outcome === 'whole' && search.sought.length === 0
    const hosts = search.hosts.filter(({ name }) => !shared?.has(name.toLowerCase()))
    if (!isIdle) await recordSearch(runId, unitId, { ...search, hosts }, ENGINE)
  }
  return searches.some(({ outcome }) => outcome === 'failed')
}

/** A host that is ruled out takes one away, which is no reason to search again. */
function listItems({ connection }: ConnectedTool, unitId: string | null, request: SearchRequest): string[] {
  const { ids, names, indicators, hosts, period } = request
  return [[connection.savedAt, unitId, period.from], ...ids, ...names, ...indicators, ...hosts].map((item) =>
    createHash('sha256').update(JSON.stringify(item)).digest('base64url').slice(0, 12),
  )
}

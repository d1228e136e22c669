import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey, optionalText } from '@/lib/base/fields'
import { LIMITS } from '@/lib/base/limits'
import { notFound } from '@/lib/base/not-found'
import type { Search } from '@/lib/evidence/searches/model'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { storedSearch } from '@/lib/triage/cases/columns'
import { followUpParts } from '@/lib/triage/cases/follow-up'
import { loadCase } from '@/lib/triage/cases/load-case'
import { markChanged, type PartKey, requireAmendable } from '@/lib/triage/cases/parts'
import type { PinnedSearch } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { markAddressed } from '@/lib/triage/rules/searches/central-hits'
import { countSuccesses, repeatsHits } from '@/lib/triage/rules/searches/hits'
import { listSearchHosts, listTerms } from '@/lib/triage/rules/searches/request'
import { requirePart } from './request'

/**
 * Pins a search to one part of a triage, also after its run has succeeded. It takes the place of the same
 * searcher's earlier ones on its topic, unless they found something that it lacks. It trusts its caller.
 */
export async function recordSearch(
  runId: string,
  unitId: string | null,
  search: Search,
  author: Author,
): Promise<PinnedSearch> {
  // A logged request may hold a key of ours.
  const { hits, ...summary } = (await storedMask(db())).json(search) as unknown as Search
  return db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId))
    const triage = await loadCase(runId, tx)
    const part = requirePart(triage, unitId)
    // Until a triage is sent to a unit, the searches of that unit's device stand in the organisation's part.
    const held = unitId !== null && summary.searcher.kind === 'connector' ? (triage.searches ?? []) : []
    const replaced = [...(part.searches ?? []), ...held].filter(
      (each) =>
        each.topic === summary.topic &&
        each.searcher.key === summary.searcher.key &&
        repeatsHits(each, summary),
    )
    if ((part.searches?.length ?? 0) - replaced.length >= LIMITS.searchesPerPart) throw tooManySearches()
    const now = new Date()
    const same = replaced.find(
      (each) =>
        !held.includes(each) &&
        each.total === summary.total &&
        countSuccesses(each) === countSuccesses(summary),
    )
    const pinned: PinnedSearch = {
      ...summary,
      // Only the organisation's hits are shared out among units.
      targets:
        unitId === null ? markAddressed(summary.targets ?? [], listSearchHosts(part.hosts)) : undefined,
      id: randomUUID(),
      by: author.name,
      at: now.toISOString(),
      foundAt: same?.foundAt ?? now.toISOString(),
      terms: Object.values(listTerms(part)).flat(),
    }
    // An edition may cite them, so their rows stay.
    await tx.search.updateMany({
      where: { id: { in: replaced.map(({ id }) => id) } },
      data: { endedAt: now },
    })
    const [summaryJson, hitsJson] = [storedSearch.summary.write(pinned), storedSearch.hits.write(hits)]
    await tx.search.create({ data: { id: pinned.id, runId, unitId, summaryJson, hitsJson } })
    const { id, topic, searcher, outcome, total } = pinned
    await audit(tx, author, 'triage.searched', runId, { id, unitId, topic, searcher, outcome, total })
    if (replaced.some((each) => held.includes(each))) await followSearches(tx, { runId, unitId: null })
    await followSearches(tx, { runId, unitId })
    return pinned
  })
}

/** No news undoes a hit, so a triage that is taken up again keeps the searches that have any. */
export async function carrySearches(runId: string, earlierRunId: string): Promise<void> {
  await db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    if ((await tx.search.count({ where: { runId } })) > 0) return
    for (const row of await tx.search.findMany({ where: { runId: earlierRunId, endedAt: null } })) {
      const pinned = { ...storedSearch.summary.read(row.summaryJson), id: randomUUID() }
      const summaryJson = storedSearch.summary.write(pinned)
      if (pinned.total > 0) await tx.search.create({ data: { ...row, id: pinned.id, runId, summaryJson } })
    }
  })
}

export const withdrawalSchema = z.object({ reason: optionalText })

/** For the wrong file, or a pattern that was mistyped. One with hits goes only with a reason. */
export async function withdrawSearch(actor: Actor, id: string, reason: string | null): Promise<void> {
  requireRole(actor, 'analyst')
  const row = await db().search.findUnique({ where: { id: lookupKey(id) }, omit: { hitsJson: true } })
  if (!row) throw searchNotFound(id)
  const { runId } = row
  await db().$transaction(async (tx) => {
    requireAmendable(await lockRun(tx, runId))
    const { searcher, total } = storedSearch.summary.read(row.summaryJson)
    if (total > 0 && !namesScope(reason)) {
      throw new AppError('reason-needed', {
        en: 'This search has hits. Say why it should no longer count.',
        zh: '该次检索有命中记录，请写明不再采用的理由。',
      })
    }
    const { count } = await tx.search.updateMany({
      where: { id, endedAt: null },
      data: { endedAt: new Date() },
    })
    if (count === 0) return
    await audit(tx, actor, 'triage.search-withdrawn', runId, { id, searcher, total, reason })
    await followSearches(tx, row)
  })
}

export function searchNotFound(id: string): AppError {
  return notFound('search-not-found', { en: 'search', zh: '检索记录' }, id)
}

/** The organisation's searches bear on every unit's questions too. */
async function followSearches(tx: Transaction, { runId, unitId }: PartKey): Promise<void> {
  const units =
    unitId === null
      ? await tx.triageUnit.findMany({
          where: { runId, removalJson: null },
          select: { runId: true, unitId: true },
        })
      : []
  await followUpParts(tx, [{ runId, unitId }, ...units])
  await markChanged(tx, runId)
}

function tooManySearches(): AppError {
  return new AppError('too-many-files', {
    en: `One part of a triage keeps at most ${LIMITS.searchesPerPart} searches. Put the logs in one zip, or withdraw some.`,
    zh: `每个单位在一次排查中最多保留 ${LIMITS.searchesPerPart} 次检索。请将日志打包为一个 zip 文件，或撤回部分检索。`,
  })
}

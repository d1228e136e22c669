import { setImmediate } from 'node:timers/promises'
import { isAppError, messageOf } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { loadStoredFlaws } from '@/lib/evidence/intel/read-stored'
import { LONG_TRANSACTION } from '@/lib/evidence/inventory/component-rows'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import { storedKeys } from '@/lib/evidence/inventory/packed-rows'
import { createMatcher } from '@/lib/evidence/matching/matcher'
import { log } from '@/lib/platform/config/log'
import { db } from '@/lib/platform/db/client'
import type { Assets } from './assets'
import type { News } from './columns'
import { storeFlags } from './flags'
import { factsOf, makeOffer, makeUncheckedOffer, type Offer, storeOffers } from './offers'
import { type CheckedTriage, checkTriage } from './stored-triages'

const TRIAGES_AT_ONCE = 10
const FLAWS_AT_ONCE = 250
/** No digest of assets equals it, so any change to an inventory has the check tried again. */
const UNCHECKED = '?'

/** A check that could not run is itself news: silence would read as "nothing has changed". */
function unchecked(id: string, reason: Phrase): News {
  return {
    title: verbatim(id),
    lines: [{ en: 'It could not be checked for news.', zh: '未能检查是否有新情况。' }, reason],
  }
}

/** Whatever is wrong with one check must not hold up those behind it. */
function reasonOf(id: string, error: unknown): Phrase {
  if (isAppError(error)) return error.phrase
  log.warn('The watch could not check a flaw', { id, error })
  return verbatim(messageOf(error))
}

/** Checks some of the triages that are `due` so soon. False if there are none. */
export async function checkDueTriages(
  due: number,
  inventories: InventorySummary[],
  assets: Assets,
): Promise<boolean> {
  const batch = await db().$queryRaw<
    {
      runId: string
      vulnerabilityId: string
      startedAt: Date
      known: string[]
      evidence: boolean
      rules: boolean
    }[]
  >`
    SELECT "runId", "vulnerabilityId", "createdAt" AS "startedAt", ids AS known, evidence, rules
    FROM "WatchedTriage" JOIN "Triage" USING ("runId") JOIN "Run" ON id = "runId"
    WHERE due = ${due} ORDER BY "runId" DESC LIMIT ${TRIAGES_AT_ONCE}`
  for (const { runId, vulnerabilityId, startedAt, known, ...watch } of batch) {
    const { flag, ids, keys } = await checkTriage(runId, inventories, watch).catch((error): CheckedTriage => {
      const news = unchecked(vulnerabilityId, reasonOf(vulnerabilityId, error))
      return {
        flag: { vulnerabilityId, runId, rank: 0, news, about: null, inventoryIds: [] },
        ids: known,
        keys: null,
      }
    })
    await storeFlags(present([flag]), [runId])
    const stored = storedKeys(keys ?? [])
    await db().watchedTriage.updateMany({
      where: { runId },
      // The rules' share in a flag has to be found again with each check, or it would be dropped.
      data: {
        due: 0,
        rules: watch.rules && flag !== null,
        ids,
        keys: stored,
        assets: keys ? assets.digest(stored, startedAt) : UNCHECKED,
      },
    })
  }
  return batch.length > 0
}

/** Matches some of the flaws that are `due` so soon, the newest first. False if there are none. */
export async function checkDueFlaws(due: number, assets: Assets, triaged: Set<string>): Promise<boolean> {
  const rows = await db().watchedFlaw.findMany({
    where: { due },
    orderBy: { id: 'desc' },
    select: { id: true },
    take: FLAWS_AT_ONCE,
  })
  if (rows.length === 0) return false
  const ids = rows.map(({ id }) => id)
  const read = await loadStoredFlaws(ids)
  const offers: Offer[] = []
  const matched: { id: string; keys: string; assets: string }[] = []
  const others = new Set<string>()
  for (const id of ids) {
    // Requests are served in between.
    await setImmediate()
    const flaw = await read(id)
    let keys: string[] | null = []
    if ('filedUnder' in flaw) for (const other of flaw.filedUnder) others.add(other)
    else if ('failure' in flaw) offers.push(makeUncheckedOffer(id, unchecked(id, flaw.failure)))
    else if (flaw.intelligence.kevEntry || flaw.intelligence.record?.state !== 'REJECTED') {
      const { intelligence } = flaw
      try {
        const matcher = createMatcher({ ids: [id], intelligence, facts: factsOf(intelligence) })
        const hosts = await assets.findAtRisk(matcher)
        if (hosts.length > 0) offers.push(makeOffer(intelligence, hosts))
        keys = storedKeys(matcher.keys)
      } catch (error) {
        offers.push(makeUncheckedOffer(id, unchecked(id, reasonOf(id, error))))
        keys = null
      }
    }
    matched.push({ id, keys: keys?.join('\v') ?? '', assets: keys ? assets.digest(keys) : UNCHECKED })
  }
  const further = [...others].filter((id) => !ids.includes(id))
  await db().$transaction(async (tx) => {
    await storeOffers(tx, offers, ids, triaged)
    await tx.$executeRaw`
      UPDATE "WatchedFlaw" flaw SET due = 0, keys = string_to_array(new.keys, chr(11)), assets = new.assets
      FROM json_to_recordset(${JSON.stringify(matched)}::json) AS new(id text, keys text, assets text)
      WHERE flaw.id = new.id AND flaw.id = ANY(${ids}::text[])`
    await tx.$executeRaw`
      INSERT INTO "WatchedFlaw" AS flaw (id, due) SELECT unnest(${further}::text[]), ${due}
      ON CONFLICT (id) DO UPDATE SET due = excluded.due WHERE flaw.due < excluded.due`
  }, LONG_TRANSACTION)
  return true
}

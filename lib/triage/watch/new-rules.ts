import { jsonEqual } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { COMMA, join, present, stop } from '@/lib/base/text'
import type { InventorySummary } from '@/lib/evidence/inventory/inventories'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { storedTriage } from '@/lib/triage/cases/columns'
import { createJudge } from '@/lib/triage/cases/host-judge'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import {
  type Findings,
  findingsDiffer,
  findLastRecord,
  summarizeFindings,
} from '@/lib/triage/cases/recorded-findings'
import { findUnread, flawOf } from '@/lib/triage/notices/confirmation'
import { getNotice, noticeOfRun } from '@/lib/triage/notices/notices'
import type { Host } from '@/lib/triage/rules/case'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { describeConflict } from '@/lib/triage/rules/wording/conflicts'
import { LEVEL_NAMES, STATUS_NAMES } from '@/lib/triage/rules/wording/summary'
import { hostCount } from '../rules/wording/host-counts'
import { type HostChanges, listKeys, matchAgain, mergeChanges, NO_CHANGES, subtractChanges } from './news'

// What a release's rules change in a triage that was last worked on under earlier ones.

export async function describeOverturned(runId: string, triage: StoredCase): Promise<Phrase[]> {
  if (triage.changedUnder === rulesVersion()) return []
  const record = await findLastRecord(runId, triage.changedAt ?? null)
  const isUpToDate = record !== null && record.at >= (triage.changedAt ?? '')
  // An open triage moves on from any record. A finished one is better flagged once too often.
  const recorded = (isUpToDate || triage.closedAt ? record?.findings : null) ?? {}
  const today = summarizeFindings(triage)
  if (!findingsDiffer(recorded, today)) return []
  const [was, now] = [describeVerdict(recorded), describeVerdict(today)]
  const hasMoved = VERDICT_KEYS.some((key) => key in recorded && recorded[key] !== today[key])
  const [conflict] = assess(triage).conflicts
  const reweighed = hostCount(today.reweighed)
  return present([
    hasMoved
      ? {
          en: `Under this release’s rules the verdict is “${now.en}”; “${was.en}” is on record.`,
          zh: `按新版本的规则，研判结论为“${now.zh}”，此前记录的是“${was.zh}”。`,
        }
      : {
          en: 'This release’s rules change some of its findings.',
          zh: '按新版本的规则，部分排查情况有变化。',
        },
    conflict &&
      stop(
        join([{ en: 'Its records conflict', zh: '记录相互矛盾' }, describeConflict(conflict)], {
          en: ': ',
          zh: '：',
        }),
      ),
    today.reweighed > 0 && {
      en: `Entered with a version that is affected: ${reweighed.en}.`,
      zh: `所填版本在影响范围内：${reweighed.zh}。`,
    },
  ])
}

const VERDICT_KEYS = ['status', 'level', 'provisional', 'incident'] as const

function describeVerdict({ status, level, provisional, incident }: Partial<Findings>): Phrase {
  const name = level && LEVEL_NAMES[level]
  const risk =
    name &&
    (provisional
      ? { en: `risk provisionally ${name.en}`, zh: `风险暂定为${name.zh}` }
      : { en: `risk ${name.en}`, zh: `风险为${name.zh}` })
  return join(
    [incident && { en: 'compromised', zh: '已被入侵' }, status && STATUS_NAMES[status], risk],
    COMMA,
  )
}

/** `inventoryIds` are those to match again, so that the changes come about. */
export async function matchUnderNewRules(
  triage: StoredCase,
  inventories: InventorySummary[],
): Promise<{ changes: HostChanges; inventoryIds: string[] }> {
  const { comparison } = triage
  if (!comparison || comparison.rules === rulesVersion()) return { changes: NO_CHANGES, inventoryIds: [] }
  const kept = inventories.filter(({ id, revision }) =>
    comparison.inventories.some((compared) => compared.id === id && compared.revision === revision),
  )
  const latest = kept.filter(({ id }) => comparison.latestIds.includes(id))
  const fromLatest = await matchAgain(triage, latest)
  // An upgrade was proposed when the inventory came, and has been decided. So has a clearance that was seen.
  const proposals = fromLatest.proposals.filter(
    ({ kind, change }) =>
      kind === 'regressed' || (kind === 'cleared' && change.match.status !== 'not_affected'),
  )
  const known = { ...NO_CHANGES, proposals: comparison.proposals }
  const earlier = kept.filter((each) => !latest.includes(each))
  const { raised } = await matchAgain(triage, earlier)
  const fromEarlier = subtractChanges({ ...NO_CHANGES, raised }, fromLatest)
  const changes = mergeChanges(subtractChanges({ ...fromLatest, proposals }, known), fromEarlier, {
    ...NO_CHANGES,
    raised: findLostClearances(triage, kept),
  })
  const needed = listKeys(fromEarlier).length > 0 ? kept : latest
  return { changes, inventoryIds: listKeys(changes).length > 0 ? needed.map(({ id }) => id) : [] }
}

/** Only a person changes the table, but an all-clear must not stand until they do. Returns the triage as it then is. */
export async function noteMissedHosts(
  runId: string,
  triage: StoredCase,
  raised: Host[],
): Promise<StoredCase> {
  const missed = raised.map(({ host, ip, product }) => ({ host, ip, product }))
  if (!triage.comparison || missed.length === 0 || jsonEqual(missed, triage.comparison.missed)) return triage
  const comparison = { ...triage.comparison, missed }
  // A comparison that was made or decided meanwhile stands.
  await db().$executeRaw`
    UPDATE "Triage" SET "comparisonJson" = ${storedTriage.comparison.write(comparison)}, digested = false
    WHERE "runId" = ${runId} AND "comparisonJson" = ${storedTriage.comparison.write(triage.comparison)}`
  return { ...triage, comparison }
}

/** Cleared rows whose inventory has been replaced or deleted are judged by the product and version that they show. */
function findLostClearances(triage: StoredCase, kept: InventorySummary[]): Host[] {
  const judge = createJudge(triage)
  const stamps = new Set(kept.map(({ id, revision }) => `${id}:${revision}`))
  return hostsByUnit(triage).flatMap((row) => {
    const seen = row.match?.since ?? row.match
    const isClearedByMatch = row.status === 'not_affected' && seen?.status === 'not_affected'
    if (!isClearedByMatch || seen.stamps.some((stamp) => stamps.has(stamp))) return []
    const status = judge(row)?.status
    return status && status !== 'not_affected' ? { ...row, status } : []
  })
}

/**
 * Release 0.1.0 took a notice's ranges without accounting for the rest of its text. This gives such a triage
 * what it missed: products, and passages that clear nobody until they are settled. The ranges stay as they
 * were confirmed.
 */
export async function readNoticeAgain(runId: string): Promise<void> {
  const row = await db().triage.findUnique({ where: { runId }, select: { factsJson: true } })
  const facts = row && (await completeFacts(runId, storedTriage.facts.read(row.factsJson)))
  if (!row || !facts) return
  await db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    // An edit that was saved meanwhile stands.
    const { count } = await tx.triage.updateMany({
      where: { runId, factsJson: row.factsJson },
      data: { factsJson: storedTriage.facts.write(facts), digested: false },
    })
    if (count > 0) await audit(tx, ENGINE, 'triage.facts-set', runId, facts)
  })
}

async function completeFacts(runId: string, facts: TypedFacts): Promise<TypedFacts | null> {
  const link = facts.unread === undefined ? await noticeOfRun(runId) : null
  if (!link) return null
  const { items, reading } = await getNotice(link.id)
  const confirmed = items.find((item) => item.runId === runId)?.flaw
  if (!confirmed) return null
  const today = reading.flaws
    .map(flawOf)
    .find(({ ids, name }) =>
      ids.length > 0 ? ids.some((id) => confirmed.ids.includes(id)) : name === confirmed.name,
    )
  const products = new Set([facts.product, today?.product].flatMap((lines) => lines?.split('\n') ?? []))
  const ranges = {
    product: [...products].join('\n') || null,
    versions: facts.versions ?? today?.versions ?? null,
    unaffected: facts.unaffected ?? today?.unaffected ?? null,
  }
  return { ...facts, ...ranges, unread: findUnread({ ...confirmed, ...ranges }, reading) }
}

import { jsonEqual } from '@/lib/base/json'
import { instantOf } from '@/lib/base/time'
import { withdrawQuestions } from '@/lib/engine/questions/store'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { isCveId } from '@/lib/evidence/model/ids'
import type { TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { Intelligence } from '@/lib/evidence/model/vulnerability'
import { type Author, audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { RunStatus } from '@/lib/platform/db/generated/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import type { FindingQuestion, Notice } from '@/lib/triage/rules/case'
import { withoutClearance } from '@/lib/triage/rules/hosts/overrule'
import { hasOtherGrounds, isWidened, judgeClearedRow } from '@/lib/triage/rules/widening'
import { nameLocalFlaw } from './change-case'
import { storedTriage } from './columns'
import { followUpParts } from './follow-up'
import { nodeIdsOf, openQuestions, readParts } from './part-questions'
import { markChanged, type PartKey, updateTable } from './parts'

// A triage follows a correction of its notice, also after its run has ended.

export interface Subject {
  vulnerabilityId: string
  alias: string | null
  intelligence: Intelligence
}

export interface Revision {
  notice: Partial<Notice>
  facts: Partial<TypedFacts>
  /** Set when the flaw goes by another id. */
  subject?: Subject
}

/** What a triage would be about under another id, or under none. It may ask the sources, so it holds no lock. */
export async function lookUpSubject(runId: string, id: string | null): Promise<Subject> {
  const { serial, factsJson } = await db().triage.findUniqueOrThrow({
    where: { runId },
    select: { serial: true, factsJson: true },
  })
  const vulnerabilityId = id ?? nameLocalFlaw(serial, await getTimeZone())
  const alias = isCveId(vulnerabilityId) ? null : storedTriage.facts.read(factsJson).alias
  return { vulnerabilityId, alias, intelligence: await lookUp(alias ?? vulnerabilityId) }
}

/** The caller holds the run's lock, and matches the inventories again afterwards if `isRedescribed`. */
export async function reviseCase(
  tx: Transaction,
  author: Author,
  { runId, status }: { runId: string; status: RunStatus },
  { subject, ...revision }: Revision,
): Promise<{ isRedescribed: boolean; isWider: boolean }> {
  const row = await tx.triage.findUniqueOrThrow({ where: { runId }, omit: { hostsJson: true } })
  const before = {
    id: row.vulnerabilityId,
    intelligence: storedTriage.intelligence.read(row.intelligenceJson),
    facts: storedTriage.facts.read(row.factsJson),
  }
  const after = {
    id: subject?.vulnerabilityId ?? before.id,
    intelligence: subject?.intelligence ?? before.intelligence,
    facts: { ...before.facts, ...revision.facts, ...(subject && { alias: subject.alias }) },
  }
  const stored = storedTriage.notice.read(row.noticeJson)
  // The deadline was for the first report, and not for a triage that was reopened.
  const notice = { ...stored, ...revision.notice, ...(row.earlierRunId && { deadline: stored.deadline }) }
  const isRedescribed = !jsonEqual(before, after)
  if (!isRedescribed && jsonEqual(stored, notice)) return { isRedescribed, isWider: false }
  await tx.triage.update({
    where: { runId },
    data: {
      vulnerabilityId: after.id,
      intelligenceJson: storedTriage.intelligence.write(after.intelligence),
      factsJson: storedTriage.facts.write(after.facts),
      noticeJson: storedTriage.notice.write(notice),
      deadline: notice.deadline ? instantOf(notice.deadline, await getTimeZone(tx)) : null,
    },
  })
  const isWider = isRedescribed && isWidened(before, after)
  const { unread: _, ...facts } = revision.facts
  await audit(tx, author, 'triage.revised', runId, { ...revision.notice, ...facts, id: after.id, isWider })
  if (isRedescribed && status !== 'cancelled')
    await weighAgain(tx, runId, { isWider, voidsReasons: hasOtherGrounds(before, after) })
  await markChanged(tx, runId)
  return { isRedescribed, isWider }
}

async function weighAgain(
  tx: Transaction,
  runId: string,
  { isWider, voidsReasons }: Record<'isWider' | 'voidsReasons', boolean>,
): Promise<void> {
  const units = await tx.triageUnit.findMany({
    where: { runId, removalJson: null },
    select: { unitId: true },
  })
  const keys: PartKey[] = [{ unitId: null }, ...units].map(({ unitId }) => ({ runId, unitId }))
  const parts = await readParts(tx, keys)
  for (const part of isWider ? parts : []) {
    const hosts = part.hosts.map((row) =>
      judgeClearedRow(voidsReasons ? withoutClearance(row) : row, part.judge),
    )
    if (hosts.some((row, at) => row !== part.hosts[at])) await updateTable(tx, part, () => hosts)
  }
  const stale = (isWider ? parts : []).flatMap((part) =>
    nodeIdsOf(part.questions.filter(isAllClear)).map((nodeId) => ({ part, nodeId })),
  )
  await withdrawQuestions(
    tx,
    stale.flatMap(({ part, nodeId }) =>
      part.rows.filter((row) => row.nodeId === nodeId && !row.supersededAt),
    ),
  )
  await openQuestions(tx, stale)
  await followUpParts(tx, keys)
}

/** "None is affected" and "all are fixed" were said of the versions that were listed then. */
function isAllClear({ topic, answer }: FindingQuestion): boolean {
  return topic === 'asset' ? answer?.finding === 'no' : topic === 'remediation' && answer?.finding === 'yes'
}

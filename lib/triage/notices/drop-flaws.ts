import { AppError } from '@/lib/base/errors'
import { endRun } from '@/lib/engine/runs/end-run'
import { HostIndex } from '@/lib/evidence/model/host-index'
import type { Actor } from '@/lib/platform/accounts/roles'
import type { Transaction } from '@/lib/platform/db/client'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import { createJudge } from '@/lib/triage/cases/host-judge'
import { findCase } from '@/lib/triage/cases/load-case'
import { type Host, type TriageCase, wasAffected } from '@/lib/triage/rules/case'
import { namesScope } from '@/lib/triage/rules/claims/checked'
import { hostsByUnit } from '@/lib/triage/rules/units'
import { someNames } from '@/lib/triage/rules/wording/host-counts'
import { type Dropped, labelOf } from './confirmation'
import { hasFindings, hasReportedRisk, type PlannedFlaw } from './correction'
import type { NoticeRun } from './notice-runs'
import type { NoticeItem } from './notices'

/** Cancels the triages of the flaws that leave the notice, by being dropped or merged into another. */
export async function dropFlaws(
  tx: Transaction,
  actor: Actor,
  items: NoticeItem[],
  planned: PlannedFlaw[],
  runs: NoticeRun[],
  reason: string | null,
): Promise<Dropped[]> {
  const dropped: Dropped[] = []
  for (const item of items.filter((each) => !planned.some(({ kept }) => kept === each))) {
    const { runId } = item
    const [label, into] = [labelOf(item.flaw), planned.find(({ absorbed }) => absorbed.includes(item))]
    const triage = runId && (await findCase(runId, tx))
    if (triage && into?.kept) await refuseLoss(tx, { label, triage }, into.kept)
    if (triage && !into && hasFindings(triage) && !namesScope(reason)) throw reasonNeeded(label)
    if (runId && runs.some((run) => run.runId === runId && ACTIVE.includes(run.status)))
      await endRun(tx, actor, runId, { status: 'cancelled' })
    dropped.push({
      label,
      runId,
      reason,
      into: into ? labelOf(into.flaw) : null,
      by: actor.name,
      at: new Date().toISOString(),
    })
  }
  return dropped
}

/** The triage that goes on, which has the merged description by now, must find all that the other had. */
async function refuseLoss(
  tx: Transaction,
  { label, triage }: { label: string; triage: TriageCase },
  kept: NoticeItem,
): Promise<void> {
  if (hasReportedRisk(triage)) throw unmergeable(label, labelOf(kept.flaw))
  const merged = kept.runId && (await findCase(kept.runId, tx))
  if (!merged) return
  const [judge, known] = [createJudge(merged), new HostIndex(hostsByUnit(merged).filter(wasAffected))]
  const stored = new Set((await tx.inventory.findMany({ select: { id: true } })).map(({ id }) => id))
  const isFoundAgain = (host: Host): boolean =>
    judge(host)?.status === 'affected' &&
    (host.match?.stamps ?? []).some((stamp) => stored.has(stamp.split(':')[0] ?? ''))
  const lost = hostsByUnit(triage).filter(
    (host) => wasAffected(host) && known.findOwned(host).length === 0 && !isFoundAgain(host),
  )
  if (lost.length === 0) return
  const names = someNames(lost)
  throw new AppError('invalid-notice', {
    en: `${label} affects ${names.en}, which the merged flaw would not find again. Add its product and versions, or keep both.`,
    zh: `${label} 影响 ${names.zh}，而合并后将无法再比对出这些主机。请补充其产品和版本，或保留两者。`,
  })
}

function reasonNeeded(label: string): AppError {
  return new AppError('reason-needed', {
    en: `${label} has findings, which would leave the report. Say why it is dropped.`,
    zh: `${label} 已有排查结果，删除后将不再列入报告。请写明删除理由。`,
  })
}

function unmergeable(one: string, other: string): AppError {
  return new AppError('invalid-notice', {
    en: `A risk has been reported on both ${other} and ${one}, and merging would lose one report. Keep both, or drop one with a reason.`,
    zh: `${other} 和 ${one} 均已有人报告风险，合并会丢失其中一份。请保留两者，或写明理由后删除其一。`,
  })
}

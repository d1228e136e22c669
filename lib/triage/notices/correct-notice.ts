import { AppError, hasCode, isAppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import { queueRunIn, replaceInput } from '@/lib/engine/runs/start-run'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { ACTIVE } from '@/lib/platform/db/lock-run'
import { compareAgain } from '@/lib/triage/cases/compare'
import { markChanged } from '@/lib/triage/cases/parts'
import { lookUpSubject, reviseCase, type Subject } from '@/lib/triage/cases/revise-case'
import type { Notice } from '@/lib/triage/rules/case'
import { readNotice } from '@/lib/triage/rules/entered'
import { storedNotice } from './columns'
import { HEAD, type Terms } from './confirmation'
import {
  type Correction,
  correctionSchema,
  isSameFlaw,
  listChangedFacts,
  type PlannedFlaw,
  planFlaws,
} from './correction'
import { dropFlaws } from './drop-flaws'
import { getTerms, listNoticeRuns, type NoticeRun, withNoticeRuns } from './notice-runs'
import { getNotice, type NoticeItem, type StoredNotice } from './notices'
import { correctedMeanwhile, lockTerms, planRuns } from './start-notice'

const STARTING_SECONDS = 15

export interface CorrectedNotice {
  revision: number
  /** One for each flaw, in order. */
  runIds: (string | null)[]
  /** The runs whose flaw now covers more, so that each "none affected" and "all fixed" is asked again. */
  widened: string[]
}

/** Corrects a confirmed notice, all or nothing. Its triages follow, and its hosts are matched again. */
export async function correctNotice(
  actor: Actor,
  noticeId: string,
  input: unknown,
): Promise<CorrectedNotice> {
  requireRole(actor, 'analyst')
  const correction = parseWith(correctionSchema, input, 'invalid-notice')
  try {
    return await applyCorrection(actor, noticeId, correction)
  } catch (error) {
    if (!isAppError(error) || !hasCode(error, 'wrong-state')) throw error
    const starting = (await listNoticeRuns(db(), noticeId)).filter(isStarting)
    await Promise.all(starting.map(({ runId }) => waitForRun(runId, STARTING_SECONDS)))
    return applyCorrection(actor, noticeId, correction)
  }
}

async function applyCorrection(
  actor: Actor,
  noticeId: string,
  correction: Correction,
): Promise<CorrectedNotice> {
  const confirmed = await getTerms(db(), noticeId)
  const notice = await getNotice(noticeId)
  const { id, items, reading } = notice
  if (correction.flaws && (correction.revision ?? notice.revision) !== notice.revision)
    throw correctedMeanwhile()
  const planned = planFlaws(items, correction.flaws)
  const isNewList =
    planned.length !== items.length ||
    planned.some(
      (each, at) =>
        each.kept !== items[at] || needsRun(each) || !isSameFlaw((items[at] as NoticeItem).flaw, each.flaw),
    )
  const subjects = await lookUpNewIds(planned)
  const newRun = await planRuns(notice, confirmed)
  // By run, the inventories of the flaws that it absorbs.
  const rematched = new Map<string, string[]>()

  const corrected = await withNoticeRuns(id, async (tx, runs) => {
    const before = await requireUnchanged(tx, notice)
    const head = readNotice({ ...before.notice, ...correction.notice })
    const changedHead: Partial<Notice> = Object.fromEntries(
      HEAD.filter((key) => head[key] !== before.notice[key]).map((key) => [key, head[key]]),
    )
    const revision = notice.revision + Number(isNewList)
    const result: CorrectedNotice = {
      revision,
      runIds: planned.map(({ kept }) => kept?.runId ?? null),
      widened: [],
    }
    if (!isNewList && jsonEqual(changedHead, {})) return result
    const rows = await tx.noticeFlaw.findMany({ where: { noticeId: id }, orderBy: { position: 'asc' } })
    const firstRunIds: (string | null)[] = []
    for (const [at, each] of planned.entries()) {
      const { flaw, kept, absorbed } = each
      const run = runs.find(({ runId }) => runId === kept?.runId)
      if (needsRun(each)) result.runIds[at] = await queueRunIn(tx, actor, newRun(flaw, head))
      // A triage that was reopened is found from its first run.
      firstRunIds.push(
        (needsRun(each) ? result.runIds[at] : kept && rows[items.indexOf(kept)]?.runId) ?? null,
      )
      if (needsRun(each) || !kept || !run) continue
      // One that has begun would go on to store what it was started with.
      if (isStarting(run) && !(await replaceInput(tx, run.runId, newRun(flaw, head)))) throw stillStarting()
      if (run.ready && !kept.triage) throw stillStarting()
      if (!kept.triage) continue
      const { isRedescribed, isWider } = await reviseCase(tx, actor, run, {
        notice: {
          ...changedHead,
          ...(flaw.rating !== kept.flaw.rating && { rating: flaw.rating ?? head.rating }),
          ...(flaw.exploited !== kept.flaw.exploited && { exploited: flaw.exploited || head.exploited }),
        },
        facts: isSameFlaw(kept.flaw, flaw) ? {} : listChangedFacts(kept.flaw, flaw, reading),
        subject: subjects.get(run.runId),
      })
      const also = absorbed
        .flatMap(({ triage }) => triage?.comparison?.inventories ?? [])
        .map((one) => one.id)
      if ((isRedescribed || also.length > 0) && !kept.triage.abandoned) rematched.set(run.runId, also)
      if (isWider) result.widened.push(run.runId)
    }
    const dropped = await dropFlaws(tx, actor, items, planned, runs, correction.reason)
    await tx.noticeFlaw.deleteMany({ where: { noticeId: id } })
    await tx.noticeFlaw.createMany({
      data: planned.map(({ flaw }, position) => ({
        noticeId: id,
        position,
        flawJson: storedNotice.flaw.write(flaw),
        runId: firstRunIds[position],
      })),
    })
    const terms: Terms = {
      ...before,
      notice: head,
      revision,
      correctedAt: new Date().toISOString(),
      widenedIn: {
        ...before.widenedIn,
        ...Object.fromEntries(result.widened.map((runId) => [runId, revision])),
      },
      dropped: [...(before.dropped ?? []), ...dropped],
    }
    await tx.notice.updateMany({ where: { id }, data: { confirmedJson: storedNotice.terms.write(terms) } })
    await audit(tx, actor, 'notice.corrected', id, {
      ...result,
      ...describeChanges(before.notice, changedHead, planned),
      dropped,
    })
    // The report is about other flaws now, also where no triage has changed.
    if (isNewList) await markChanged(tx, ...planned.flatMap(({ kept }) => (kept?.triage && kept.runId) || []))
    return result
  })
  for (const [runId, also] of rematched) await compareAgain(actor, runId, { late: true, also })
  return corrected
}

function isStarting({ ready, status }: NoticeRun): boolean {
  return !ready && ACTIVE.includes(status)
}

/** It is added, or is now to be triaged. A run that failed before it had a triage would be retried with the old words. */
function needsRun({ flaw, kept }: PlannedFlaw): boolean {
  if (!kept) return flaw.start
  if (kept.status === 'failed' && !kept.triage) return !isSameFlaw(kept.flaw, flaw)
  return flaw.start && !kept.flaw.start && !kept.runId
}

async function lookUpNewIds(planned: PlannedFlaw[]): Promise<Map<string, Subject>> {
  const subjects = new Map<string, Subject>()
  for (const { flaw, kept } of planned)
    if (kept?.runId && kept.triage && flaw.ids[0] !== kept.flaw.ids[0])
      subjects.set(kept.runId, await lookUpSubject(kept.runId, flaw.ids[0] ?? null))
  return subjects
}

/** The terms as they stand, if the notice is still the one that the correction was planned on. */
async function requireUnchanged(tx: Transaction, { id, revision, items }: StoredNotice): Promise<Terms> {
  const terms = await lockTerms(tx, id)
  // A flaw may have been started or reopened while the locks were being taken.
  const isPlannedOn = jsonEqual(
    (await listNoticeRuns(tx, id)).map(({ runId }) => runId),
    items.flatMap(({ runId }) => runId ?? []),
  )
  if (terms.revision !== revision || !isPlannedOn) throw correctedMeanwhile()
  return terms
}

/** For the audit log: what each changed value was, and what it is. */
function describeChanges(before: Notice, head: Partial<Notice>, planned: PlannedFlaw[]): object {
  const flaws = planned.filter(({ flaw, kept }) => !kept || !isSameFlaw(kept.flaw, flaw))
  return {
    before: { notice: before, flaws: flaws.map(({ kept }) => kept?.flaw ?? null) },
    after: { notice: { ...before, ...head }, flaws: flaws.map(({ flaw }) => flaw) },
  }
}

function stillStarting(): AppError {
  return new AppError('wrong-state', {
    en: 'A triage of this notice is still starting. Nothing was changed; try again in a moment.',
    zh: '该通知的排查仍在启动中，本次未作修改，请稍后重试。',
  })
}

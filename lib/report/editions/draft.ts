import { AppError } from '@/lib/base/errors'
import { isLanguage } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { storedQuestion } from '@/lib/engine/questions/store'
import { storedRun } from '@/lib/engine/runs/columns'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { lockRun } from '@/lib/platform/db/lock-run'
import { loadCase } from '@/lib/triage/cases/load-case'
import { assess } from '@/lib/triage/rules/verdict/assess'
import {
  AS_DRAFT,
  advanceEdition,
  byAuthor,
  STEPS,
  storedEdition,
  withSeenEdition,
  wordingSchema,
} from './edition'

const UNISSUED = ['draft', 'review', 'approved'] as const

/** Returns the edition that is under way, or else drafts the next one. */
export async function prepareEdition(actor: Actor, runId: string): Promise<string> {
  requireRole(actor, 'analyst')
  const triage = await loadCase(runId)
  if (triage.test) {
    throw new AppError('test-run', {
      en: 'A test run’s report cannot be issued.',
      zh: '测试运行的报告不能印发。',
    })
  }
  const { status, unconfirmed } = assess(triage).verdict
  const isSettled = unconfirmed.length === 0 && (status === 'fixed' || status === 'not_affected')
  const wording = wordingSchema.parse(triage.report ?? {})
  return db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    await draftFollowUp(tx, runId)
    const open = await tx.edition.findFirst({
      where: { runId, state: { not: 'issued' } },
      select: { id: true },
    })
    if (open) return open.id
    const { inputJson } = await tx.run.findUniqueOrThrow({
      where: { id: runId },
      select: { inputJson: true },
    })
    const { id } = await tx.edition.create({
      data: {
        runId,
        sequence: 1,
        kind: isSettled ? 'final' : 'initial',
        language: [storedRun.input.read(inputJson).lang].find(isLanguage) ?? 'zh',
        wordingJson: storedEdition.wording.write(wording),
        authorKeys: Object.values(wording).some(Boolean) ? await confirmersOf(tx, runId) : [],
      },
      select: { id: true },
    })
    await audit(tx, actor, 'edition.drafted', runId, { editionId: id })
    return id
  })
}

/** Whoever typed the wording on the run's last question is an author of an edition that starts from it. */
async function confirmersOf(tx: Transaction, runId: string): Promise<string[]> {
  const rows = await tx.question.findMany({ where: { runId, unitId: null, state: 'answered' } })
  return rows
    .filter(({ formJson }) => storedQuestion.form.read(formJson).topic === 'report')
    .flatMap(({ answeredById, answeredByName }) => answeredById ?? answeredByName ?? [])
}

/** Changes the wording. An edition that was submitted or approved becomes a draft again. */
export async function writeEdition(actor: Actor, id: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { version, kind, language, ...wording } = parseWith(STEPS.write, input)
  const step = { id, version, from: UNISSUED, action: 'edition.written' }
  await advanceEdition(actor, step, async (edition) => {
    if (kind === 'initial' && edition.sequence > 1) {
      throw new AppError('not-the-first', {
        en: 'Only the first edition can be the initial report.',
        zh: '只有第一份报告可以是初报。',
      })
    }
    return {
      ...AS_DRAFT,
      ...byAuthor(actor, edition),
      kind,
      language,
      wordingJson: storedEdition.wording.write(wording),
    }
  })
}

export async function discardEdition(actor: Actor, id: string, input: unknown): Promise<string> {
  requireRole(actor, 'analyst')
  const { version } = parseWith(STEPS.submit, input)
  return withSeenEdition({ id, version, from: UNISSUED }, async ({ runId, wording }, tx) => {
    await tx.edition.deleteMany({ where: { id } })
    await audit(tx, actor, 'edition.discarded', runId, { editionId: id, ...wording })
  })
}

/**
 * Once a report has been issued, a change to its triage drafts the next edition, unless one is under way.
 * The caller holds the run's lock.
 */
export async function draftFollowUp(tx: Transaction, runId: string): Promise<void> {
  const last = await tx.edition.findFirst({
    where: { runId },
    orderBy: { sequence: 'desc' },
    select: { state: true, sequence: true, language: true, wordingJson: true },
  })
  if (last?.state !== 'issued') return
  // The summary and the next steps were true of the earlier findings only.
  const { scope, recipient } = storedEdition.wording.read(last.wordingJson)
  const wordingJson = storedEdition.wording.write({ scope, recipient, summary: null, nextSteps: null })
  const { id } = await tx.edition.create({
    data: { runId, sequence: last.sequence + 1, kind: 'follow_up', language: last.language, wordingJson },
    select: { id: true },
  })
  await audit(tx, ENGINE, 'edition.drafted', runId, { editionId: id })
}

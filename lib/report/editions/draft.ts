import { AppError } from '@/lib/base/errors'
import { isLanguage } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { storedRun } from '@/lib/engine/runs/columns'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { type Author, audit, ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { assessFlaw } from '@/lib/report/compose/flaws'
import { gatherWording } from '@/lib/report/compose/snapshot'
import { NO_WORDING } from '@/lib/report/compose/wording'
import { getNotice } from '@/lib/triage/notices/notices'
import type { Draft } from './compose'
import {
  AS_DRAFT,
  advanceEdition,
  byAuthor,
  STEPS,
  type StoredEdition,
  storedEdition,
  withSeenEdition,
} from './edition'
import { listKeywords } from './keywords'
import { listLastQuestions } from './last-questions'
import { findOwner, findOwners, loadSubject, type Owner, ownedBy, type Subject, toSubject } from './owner'

const UNISSUED = ['draft', 'review', 'approved'] as const

type NewDraft = Draft & Pick<StoredEdition, 'authorKeys' | 'keywords'>

/** Returns the edition that is under way on a run's triage, or else drafts the next one: its notice's, if it has one. */
export async function prepareEdition(actor: Actor, runId: string): Promise<string> {
  requireRole(actor, 'analyst')
  const owner = await findOwner(runId)
  const own = await findUnderWay({ ...owner, oneFlaw: true })
  return own ?? prepare(actor, await loadSubject(owner))
}

/** Returns the notice's edition that is under way, or else drafts the next one. */
export async function prepareNoticeEdition(actor: Actor, noticeId: string): Promise<string> {
  requireRole(actor, 'analyst')
  return prepare(actor, await toSubject(await getNotice(noticeId)))
}

async function findUnderWay(owner: Owner, tx: Transaction = db()): Promise<string | null> {
  const where = { oneFlaw: false, ...ownedBy(owner), state: { not: 'issued' as const } }
  return (await tx.edition.findFirst({ where, orderBy: { id: 'desc' }, select: { id: true } }))?.id ?? null
}

async function prepare(actor: Actor, subject: Subject): Promise<string> {
  if (subject.items.some(({ triage }) => triage?.test)) {
    throw new AppError('test-run', {
      en: 'A test run’s report cannot be issued.',
      zh: '测试运行的报告不能印发。',
    })
  }
  const first = await planFirstEdition(subject)
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext(${nameLock(subject)}))`
    const open = await findUnderWay(subject, tx)
    if (open) return open
    const next = await planFollowUp(tx, subject)
    const draft = next ? { ...next, runId: first.runId, keywords: first.keywords } : first
    return store(tx, actor, draft)
  })
}

/** In the words of the last questions that have been answered. Whoever typed them is an author. */
export async function planFirstEdition(subject: Subject): Promise<NewDraft> {
  const { noticeId, runId, items } = subject
  const isSettled = items
    .map(assessFlaw)
    .every(
      ({ status, unconfirmed }) =>
        unconfirmed.length === 0 && (status === 'fixed' || status === 'not_affected'),
    )
  const worded = items.filter(({ triage }) => {
    const { scope, summary, nextSteps, recipient } = triage?.report ?? {}
    return scope || summary || nextSteps || recipient
  })
  const [answers, { inputJson }] = await Promise.all([
    listLastQuestions({ items: worded }, 'answered'),
    db().run.findUniqueOrThrow({ where: { id: runId }, select: { inputJson: true } }),
  ])
  return {
    noticeId,
    runId,
    sequence: 1,
    kind: isSettled ? 'final' : 'initial',
    language: [storedRun.input.read(inputJson).lang].find(isLanguage) ?? 'zh',
    wording: gatherWording(worded).wording ?? NO_WORDING,
    authorKeys: [...new Set(answers.flatMap((each) => each.answeredById ?? each.answeredByName ?? []))],
    keywords: listKeywords(subject),
  }
}

/** `null` while none has been issued. */
async function planFollowUp(tx: Transaction, owner: Owner): Promise<NewDraft | null> {
  const where = { ...ownedBy(owner), state: 'issued' as const }
  const last = await tx.edition.findFirst({
    where,
    orderBy: { issuedAt: 'desc' },
    select: { runId: true, language: true, wordingJson: true, keywords: true },
  })
  if (!last) return null
  // These were true of the earlier findings only.
  const lapsed = { summary: null, steps: [], nextSteps: null, followUpBy: null }
  return {
    noticeId: owner.noticeId,
    runId: last.runId,
    sequence: (await tx.edition.count({ where })) + 1,
    kind: 'follow_up',
    language: isLanguage(last.language) ? last.language : 'zh',
    wording: { ...storedEdition.wording.read(last.wordingJson), ...lapsed },
    authorKeys: [],
    keywords: last.keywords,
  }
}

async function store(tx: Transaction, author: Author, { wording, ...draft }: NewDraft): Promise<string> {
  const data = { ...draft, wordingJson: storedEdition.wording.write(wording) }
  const { id } = await tx.edition.create({ data, select: { id: true } })
  await audit(tx, author, 'edition.drafted', draft.noticeId ?? draft.runId, { editionId: id })
  return id
}

/** Whoever drafts an owner's next edition holds this lock. */
function nameLock({ noticeId, runId }: Owner): string {
  return `editions ${noticeId ?? runId}`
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

export async function discardEdition(actor: Actor, id: string, input: unknown): Promise<Owner> {
  requireRole(actor, 'analyst')
  const { version } = parseWith(STEPS.submit, input)
  return withSeenEdition({ id, version, from: UNISSUED }, async ({ noticeId, runId, wording }, tx) => {
    await tx.edition.deleteMany({ where: { id } })
    await audit(tx, actor, 'edition.discarded', noticeId ?? runId, { editionId: id, ...wording })
  })
}

/**
 * Once a report has been issued, a change to any of its triages drafts the next edition, unless one is under way.
 * The caller holds the runs' locks.
 */
export async function draftFollowUp(tx: Transaction, runIds: string[]): Promise<void> {
  const owners = new Map((await findOwners(runIds, tx)).map((owner) => [nameLock(owner), owner]))
  for (const [lock, owner] of owners) {
    const next = await planFollowUp(tx, owner)
    if (!next) continue
    // Waiting could deadlock with a holder that wants these runs, and the holder is drafting that very edition.
    const [{ held }] = await tx.$queryRaw<[{ held: boolean }]>`
      SELECT pg_try_advisory_xact_lock(hashtext(${lock})) AS held`
    if (held && !(await findUnderWay(owner, tx))) await store(tx, ENGINE, next)
  }
}

import { AppError } from '@/lib/base/errors'
import { isLanguage } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Edition, Prisma } from '@/lib/platform/db/generated/client'
import { fromJson } from '@/lib/platform/db/json'
import { lockRun } from '@/lib/platform/db/lock-run'
import { loadCase } from '@/lib/triage/cases/load-case'
import { noteChange } from '@/lib/triage/cases/note-change'
import { assess } from '@/lib/triage/rules/verdict'
import type { Form } from '@/lib/workflow/form'
import { getEdition, requireSeen, STEPS, type StoredEdition, wordingSchema } from './edition'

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
    await noteChange(tx, runId)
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
        language: [fromJson<{ lang?: unknown }>(inputJson).lang].find(isLanguage) ?? 'zh',
        wordingJson: JSON.stringify(wording),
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
    .filter(({ formJson }) => fromJson<Form>(formJson).topic === 'report')
    .flatMap(({ answeredById, answeredByName }) => answeredById ?? answeredByName ?? [])
}

/** Changes the wording. An edition that was submitted or approved becomes a draft again. */
export async function writeEdition(actor: Actor, id: string, input: unknown): Promise<void> {
  requireRole(actor, 'analyst')
  const { version, kind, language, ...wording } = parseWith(STEPS.write, input)
  const step = { id, version, from: ['draft', 'review', 'approved'] as const, action: 'edition.written' }
  await advance(actor, step, async (edition) => {
    if (kind === 'initial' && edition.sequence > 1) {
      throw new AppError('not-the-first', {
        en: 'Only the first edition can be the initial report.',
        zh: '只有第一份报告可以是初报。',
      })
    }
    return { ...AS_DRAFT, ...byAuthor(actor, edition), kind, language, wordingJson: JSON.stringify(wording) }
  })
}

export async function discardEdition(actor: Actor, id: string, input: unknown): Promise<string> {
  requireRole(actor, 'analyst')
  const { version } = parseWith(STEPS.submit, input)
  const { runId } = await getEdition(id)
  await db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    const edition = await getEdition(id, tx)
    requireSeen(edition, version, 'draft', 'review', 'approved')
    await tx.edition.deleteMany({ where: { id } })
    await audit(tx, actor, 'edition.discarded', runId, { editionId: id, ...edition.wording })
  })
  return runId
}

export const AS_DRAFT = {
  state: 'draft',
  basisJson: null,
  gatesJson: null,
  approverName: null,
  approvedAt: null,
} as const

export function byAuthor(
  actor: Actor,
  { authorKeys }: StoredEdition,
): Pick<Edition, 'authorKeys' | 'authorName'> {
  return { authorKeys: [...new Set([...authorKeys, authorKeyOf(actor)])], authorName: actor.name }
}

export interface Step {
  id: string
  version: number
  from: readonly Edition['state'][]
  action: string
  detail?: object
}

/** One step of an edition, under its run's lock and with its audit row. */
export async function advance(
  actor: Actor,
  { id, version, from, action, detail }: Step,
  columns: (edition: StoredEdition, tx: Transaction) => Promise<Prisma.EditionUpdateManyMutationInput>,
  afterwards?: (edition: StoredEdition, tx: Transaction) => Promise<void>,
): Promise<void> {
  const { runId } = await getEdition(id)
  await db().$transaction(async (tx) => {
    await lockRun(tx, runId)
    const edition = await getEdition(id, tx)
    requireSeen(edition, version, ...from)
    await tx.edition.updateMany({
      where: { id },
      data: { ...(await columns(edition, tx)), version: version + 1 },
    })
    await audit(tx, actor, action, runId, { editionId: id, ...detail })
    await afterwards?.(edition, tx)
  })
}

import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey, optionalText } from '@/lib/base/fields'
import { LANGUAGES, type Language } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { authorKeyOf } from '@/lib/engine/library/revisions'
import type { Actor } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Edition, Prisma } from '@/lib/platform/db/generated/client'
import { EditionKind } from '@/lib/platform/db/generated/enums'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { lockRuns } from '@/lib/platform/db/lock-run'
import { snapshotSchema, snapshotTriage } from '@/lib/report/compose/snapshot'
import { type Wording, wordingSchema } from '@/lib/report/compose/wording'
import { reportModelSchema } from '@/lib/report/document/model'
import { recordedFindingsSchema } from '@/lib/triage/cases/recorded-findings'
import type { TriageCase } from '@/lib/triage/rules/case'
import { letterheadSchema } from '@/lib/triage/rules/letterhead'
import { gateResultSchema } from '@/lib/workflow/gate-result'
import type { Owner } from './owner'

/** Each step names the version that the person saw. */
const seen = z.object({ version: z.int() })

export const STEPS = {
  write: seen.extend({ kind: z.enum(EditionKind), language: z.enum(LANGUAGES), ...wordingSchema.shape }),
  submit: seen,
  decide: seen.extend({ approve: z.boolean(), comment: optionalText }),
  issue: seen.extend({
    serial: z.int().min(1).max(99_999),
    endTriages: z
      .boolean()
      .default(false)
      .describe('Also answers the last question of each triage that waits there.'),
  }),
}

/** Everything that an edition is written from. It is frozen on submission. */
const basisSchema = snapshotSchema.extend({
  /** The cut-off time. */
  asOf: z.string(),
  workflow: z.object({ id: z.string(), revision: z.number() }),
  letterhead: letterheadSchema,
})
export type Basis = z.infer<typeof basisSchema>

/** Release 0.1.0 made editions of one triage only. */
function listLoneTriage(stored: Omit<Basis, 'notice' | 'items'> & { triage: TriageCase }): Basis {
  const { notice, items } = snapshotTriage(stored.triage)
  return { ...stored, notice, items }
}

/** An edition of one flaw has that flaw's. One of several has `flaws`, in the order of its basis. */
const findingsSchema = recordedFindingsSchema.extend({
  flaws: z.array(recordedFindingsSchema.nullable()).optional(),
})

const returnedSchema = z.object({ by: z.string(), comment: z.string() })
export type Returned = z.infer<typeof returnedSchema>

export const storedEdition = {
  wording: jsonColumn('Edition.wordingJson', wordingSchema, [(stored) => wordingSchema.parse(stored)]),
  returned: jsonColumn('Edition.returnedJson', returnedSchema),
  basis: jsonColumn('Edition.basisJson', basisSchema, [listLoneTriage]),
  model: jsonColumn('Edition.modelJson', reportModelSchema),
  findings: jsonColumn('Edition.findingsJson', findingsSchema),
  gates: jsonColumn('Edition.gatesJson', z.array(gateResultSchema)),
}

export interface StoredEdition extends Omit<Edition, 'bytes' | 'modelJson' | 'language'> {
  language: Language
  wording: Wording
}

export async function getEdition(id: string, tx: Transaction = db()): Promise<StoredEdition> {
  const row = await tx.edition.findUnique({
    where: { id: lookupKey(id) },
    omit: { bytes: true, modelJson: true },
  })
  if (!row) throw notFound('edition-not-found', { en: 'report edition', zh: '报告' }, id)
  return { ...row, language: row.language as Language, wording: storedEdition.wording.read(row.wordingJson) }
}

export function requireSeen(edition: StoredEdition, version: number, ...states: Edition['state'][]): void {
  if (edition.state === 'issued') {
    throw new AppError('already-issued', {
      en: `${edition.issuedByName} has issued this report, so it can no longer change. Prepare another edition.`,
      zh: `该报告已由 ${edition.issuedByName} 印发，不能再修改。请另拟一份。`,
    })
  }
  if (edition.version !== version) {
    throw new AppError('edition-changed', {
      en: 'Someone changed this report after you opened it, so nothing was done. Reload it and read it again.',
      zh: '您打开之后，该报告已被他人修改，本次操作未执行。请刷新后重新阅读。',
    })
  }
  if (states.includes(edition.state)) return
  throw new AppError('wrong-state', {
    en: `A report is drafted, submitted, approved and then issued. This one is ${STATE_NAMES[edition.state].en}.`,
    zh: `报告须依次起草、送审、审批、印发。该报告当前${STATE_NAMES[edition.state].zh}。`,
  })
}

const STATE_NAMES = {
  draft: { en: 'a draft', zh: '为草稿' },
  review: { en: 'in review', zh: '待审批' },
  approved: { en: 'approved', zh: '已批准' },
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

interface Step {
  id: string
  version: number
  from: readonly Edition['state'][]
  action: string
  detail?: object
  /** Runs that must hold still meanwhile, beside the one that it is filed under. */
  runIds?: string[]
}

/** Runs `change` under the lock of the edition's run, if the edition is still as the person saw it. */
export async function withSeenEdition(
  { id, version, from, runIds = [] }: Omit<Step, 'action'>,
  change: (edition: StoredEdition, tx: Transaction) => Promise<void>,
): Promise<Owner> {
  const { runId, noticeId } = await getEdition(id)
  await db().$transaction(async (tx) => {
    await lockRuns(tx, [...new Set([runId, ...runIds])])
    const edition = await getEdition(id, tx)
    requireSeen(edition, version, ...from)
    await change(edition, tx)
  })
  return { runId, noticeId }
}

/** One step of an edition, with its audit row. */
export async function advanceEdition(
  actor: Actor,
  step: Step,
  columns: (edition: StoredEdition, tx: Transaction) => Promise<Prisma.EditionUncheckedUpdateManyInput>,
  afterwards?: (edition: StoredEdition, tx: Transaction) => Promise<void>,
): Promise<void> {
  const { id, version, action, detail } = step
  await withSeenEdition(step, async (edition, tx) => {
    const data = { ...(await columns(edition, tx)), version: version + 1 }
    await tx.edition.updateMany({ where: { id }, data })
    await audit(tx, actor, action, edition.noticeId ?? edition.runId, { editionId: id, ...detail })
    await afterwards?.(edition, tx)
  })
}

import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { LIMITS } from '@/lib/base/limits'
import { notFound } from '@/lib/base/not-found'
import { parseWith } from '@/lib/base/parse-with'
import { ownerKey, unitKey } from '@/lib/evidence/model/unit-names'
import { assigneeChoices, requireChoice } from '@/lib/platform/accounts/assignees'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { queue } from '@/lib/platform/db/queue'
import { MAIL_ID } from '@/lib/platform/notify/channels'
import { queueDeliveries } from '@/lib/platform/notify/sender'
import { loadDirectory } from '@/lib/triage/cases/directory'
import { placeHostsAgain } from '@/lib/triage/cases/place-hosts'
import { type PastedUnit, readUnitList, unitSchema } from '@/lib/triage/units/unit-list'

export interface ListedUnit {
  id: string
  name: string
  /** Who gets its questions. `null`: anyone who may answer. */
  assignee: string | null
  /** A contact, who needs no account. */
  email: string | null
  /** Whom to call. */
  contact: string | null
}

export interface AddedUnits {
  added: number
  known: number
  /** The headings of the pasted columns that were not read. */
  ignoredColumns?: string[]
}

export const pastedSchema = z.object({ text: z.string() })

const select = { id: true, name: true, assignee: true, email: true, contact: true }

/** In the order in which they were added, which is often an order of precedence. */
export function listUnits(): Promise<ListedUnit[]> {
  return db().unit.findMany({ where: { archived: false }, select, orderBy: { id: 'asc' } })
}

/** Takes one unit a line. A name that is listed already stays, and takes the line's contact and email address if it has them. */
export async function addUnits(actor: Actor, input: unknown): Promise<AddedUnits> {
  requireRole(actor, 'analyst')
  const { units, ignoredColumns } = readUnitList(parseWith(pastedSchema, input).text)
  const counts = await changeUnits(actor, (tx) => storeUnits(tx, actor, units))
  return { ...counts, ...(ignoredColumns.length > 0 && { ignoredColumns }) }
}

export async function storeUnits(tx: Transaction, actor: Actor, entries: PastedUnit[]): Promise<AddedUnits> {
  const stored = new Map((await tx.unit.findMany()).map((unit) => [unit.key, unit]))
  const listed = new Set([...stored.values()].filter(({ archived }) => !archived).map(({ key }) => key))
  const added = entries.filter(({ name }) => !listed.has(unitKey(name))).length
  if (listed.size + added > LIMITS.units) {
    throw new AppError('too-many-units', {
      en: `The list would have ${listed.size + added} units; the limit is ${LIMITS.units}.`,
      zh: `单位名录将有 ${listed.size + added} 个单位，上限为 ${LIMITS.units} 个。`,
    })
  }
  for (const { name, email, contact } of entries) {
    const key = unitKey(name)
    const update = { archived: false, ...(email && { email }), ...(contact && { contact }) }
    await tx.unit.upsert({ where: { key }, create: { key, name, email, contact }, update })
    const before = stored.get(key)
    if (before && email) await changeContact(tx, actor, before, email)
  }
  await audit(tx, actor, 'units.added', 'units', entries)
  return { added, known: entries.length - added }
}

/** Questions that are open already keep their assignee. */
export async function updateUnit(actor: Actor, id: string, input: unknown): Promise<ListedUnit> {
  requireRole(actor, 'analyst')
  const unit = parseWith(unitSchema, input)
  const choices = await assigneeChoices()
  return changeUnits(actor, async (tx) => {
    const before = await getUnit(tx, id)
    if (unit.assignee !== before.assignee) requireChoice(choices, unit.assignee)
    const key = unitKey(unit.name)
    if (key !== unitKey(before.name) && ownerKey({ unit: unit.name }) === '') throw nameIsListed(unit.name)
    if (await tx.unit.findFirst({ where: { key, id: { not: id } } })) {
      throw new AppError('unit-name-taken', {
        en: `Another unit is or was called “${unit.name}”.`,
        zh: `已有或曾有其他单位名为“${unit.name}”。`,
      })
    }
    await audit(tx, actor, 'unit.changed', id, { before, after: unit })
    await changeContact(tx, actor, before, unit.email)
    // Inventories still have the old name.
    if (key !== unitKey(before.name)) await storeAlias(tx, before.name, id)
    return tx.unit.update({ where: { id }, data: { ...unit, key }, select })
  })
}

/** Takes it off the list. The triages that it was sent keep it. */
export async function deleteUnit(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  await inTurn(async (tx) => {
    const { name } = await getUnit(tx, id)
    await tx.unit.update({ where: { id }, data: { archived: true } })
    await audit(tx, actor, 'unit.deleted', id, { name })
  })
}

async function getUnit(tx: Transaction, id: string): Promise<ListedUnit> {
  const unit = await tx.unit.findFirst({ where: { id: lookupKey(id), archived: false }, select })
  if (unit) return unit
  throw unitNotFound(id)
}

export function unitNotFound(id: string): AppError {
  return notFound('unit-not-found', { en: 'unit', zh: '单位' }, id)
}

export function nameIsListed(name: string): AppError {
  return new AppError('unit-name-taken', {
    en: `“${name}” already names a listed unit or the organisation itself, so it cannot mean another. Nothing was changed.`,
    zh: `“${name}”已是名录中的单位或本级的名称，不能另作他指。本次未作修改。`,
  })
}

export async function storeAlias(tx: Transaction, name: string, unitId: string | null): Promise<void> {
  const key = unitKey(name)
  await tx.unitAlias.upsert({ where: { key }, create: { key, name, unitId }, update: { unitId } })
}

/** For a change to what names mean, which the hosts of triages then follow. */
export async function changeUnits<Result>(
  actor: Actor,
  change: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const [before, result] = await inTurn(async (tx) => [await loadDirectory(tx), await change(tx)] as const)
  await placeHostsAgain(actor, before)
  return result
}

async function inTurn<Result>(change: (tx: Transaction) => Promise<Result>): Promise<Result> {
  await queue()
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('units'))`
    return change(tx)
  })
}

/** Whoever had a unit's old address can no longer answer for it, and the new one is sent what is open. */
async function changeContact(
  tx: Transaction,
  actor: Actor,
  before: { id: string; email: string | null },
  email: string | null,
): Promise<void> {
  if (before.email === email) return
  if (before.email !== null) await revokeMailedLinks(tx, actor, before.id, before.email)
  if (email !== null) await mailOpenQuestions(tx, before.id, email)
}

async function revokeMailedLinks(tx: Transaction, actor: Actor, unitId: string, to: string): Promise<void> {
  const now = new Date()
  const links = await tx.answerLink.updateManyAndReturn({
    where: { unitId, label: to, revokedAt: null, expiresAt: { gt: now } },
    data: { revokedAt: now },
  })
  for (const { id, runId, noticeId } of links)
    await audit(tx, actor, 'link.revoked', runId ?? noticeId ?? id, { linkId: id })
}

/** One mail for each notice, and one for each run that has none. */
async function mailOpenQuestions(tx: Transaction, unitId: string, recipient: string): Promise<void> {
  if ((await tx.channel.count({ where: { id: MAIL_ID } })) === 0) return
  // A first mail that is still queued goes to the new address by itself. One that failed waits for a person.
  const unsent = await tx.delivery.findMany({
    where: { contactOf: unitId, event: 'asked', state: 'pending' },
    select: { runId: true },
  })
  const open = await tx.question.findMany({
    where: { unitId, state: 'open', run: { purpose: 'real' } },
    select: { id: true, runId: true },
  })
  const flaws = await tx.noticeFlaw.findMany({
    where: { runId: { in: [...open, ...unsent].map(({ runId }) => runId) } },
    select: { runId: true, noticeId: true },
  })
  const noticeIds = new Map(flaws.map(({ runId, noticeId }) => [runId, noticeId]))
  const matterOf = ({ runId }: { runId: string }): string => noticeIds.get(runId) ?? runId
  const matters = new Map(open.map((question) => [matterOf(question), question.runId]))
  for (const delivery of unsent) matters.delete(matterOf(delivery))
  await queueDeliveries(
    tx,
    [...matters].map(([matter, runId]) => ({
      channelId: MAIL_ID,
      event: 'asked',
      runId,
      recipient,
      contactOf: unitId,
      questionIds: open.filter((question) => matterOf(question) === matter).map(({ id }) => id),
      unitIds: [unitId],
    })),
  )
}

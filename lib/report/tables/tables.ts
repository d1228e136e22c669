import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { storableFileName } from '@/lib/base/file-name'
import { notFound } from '@/lib/base/not-found'
import { parseWith } from '@/lib/base/parse-with'
import { wordOf } from '@/lib/base/tables/cells'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import type { NoticeTable } from '@/lib/platform/db/generated/client'
import { inPool } from '@/lib/platform/pool/pool'
import { loadSnapshot } from '@/lib/report/combined/report'
import { getNotice, type StoredNotice } from '@/lib/triage/notices/notices'
import { digestOf } from '@/lib/triage/overview/summary'
import { allHosts } from '@/lib/triage/rules/units'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { getLetterhead } from '@/lib/triage/settings'
import { DETAIL, FIELDS, findGrain, type Grain, proposeField } from './fields'
import { mappingSchema, storedTable } from './layout'
import type { Contact } from './rows'

export const tableMappingSchema = z.object({
  mapping: mappingSchema.describe(
    `For each sheet and column: ${Object.keys(FIELDS).join(', ')}, \`${DETAIL}HEADING\` for an inventory’s further column, or null to leave it.`,
  ),
})

export interface RegulatorTable {
  id: string
  noticeId: string
  fileName: string
  /** A person has confirmed its mapping, for this table or an earlier one with the same headings. */
  mapped: boolean
  sheets: {
    name: string
    columns: { heading: string; field: string | null }[]
    /** Rows under the headings that are filled already, and stay. */
    keptRows: number
    rowsBy: Grain[]
  }[]
}

export async function addTable(
  actor: Actor,
  noticeId: string,
  file: { fileName: string; bytes: Uint8Array<ArrayBuffer> },
): Promise<RegulatorTable> {
  requireRole(actor, 'analyst')
  const notice = await getNotice(noticeId)
  const layouts = await inPool('findTableLayouts', [file.bytes.slice()])
  const headingsKey = digestOf(layouts.map(({ columns }) => columns.map(({ heading }) => wordOf(heading))))
  const earlier = await db().noticeTable.findFirst({
    where: { headingsKey, mappedAt: { not: null } },
    orderBy: { mappedAt: 'desc' },
    select: { mappingJson: true, mappedAt: true },
  })
  const details = listDetails(notice)
  const proposed = layouts.map(({ columns }) => columns.map(({ heading }) => proposeField(heading, details)))
  const fileName = storableFileName(file.fileName)
  const data = {
    noticeId: notice.id,
    fileName,
    bytes: file.bytes,
    layoutJson: storedTable.layouts.write(layouts),
    headingsKey,
    ...(earlier ?? { mappingJson: storedTable.mapping.write(proposed) }),
  }
  return db().$transaction(async (tx) => {
    const row = await tx.noticeTable.create({ data, omit: { bytes: true } })
    await audit(tx, actor, 'notice.table-added', notice.id, { fileName })
    return describeTable(row)
  })
}

/** The headings of the inventories' further columns, as far as the notice's hosts have any. */
export function listDetails({ items }: StoredNotice): string[] {
  const hosts = items.flatMap(({ triage }) => (triage ? allHosts(triage) : []))
  return [...new Set(hosts.flatMap(({ details }) => Object.keys(details ?? {})))]
}

export async function listTables(noticeId: string): Promise<RegulatorTable[]> {
  const where = { noticeId: lookupKey(noticeId) }
  return (await db().noticeTable.findMany({ where, omit: { bytes: true }, orderBy: { id: 'asc' } })).map(
    describeTable,
  )
}

export async function mapTable(actor: Actor, id: string, input: unknown): Promise<RegulatorTable> {
  requireRole(actor, 'analyst')
  const { mapping } = parseWith(tableMappingSchema, input, 'invalid-mapping')
  const { layoutJson, noticeId, fileName } = await getTable(id)
  const counts = storedTable.layouts.read(layoutJson).map(({ columns }) => columns.length)
  if (mapping.map(({ length }) => length).join() !== counts.join()) {
    throw new AppError('invalid-mapping', {
      en: `The mapping needs a list for each sheet, with an entry for each column (${counts.join(', ')}).`,
      zh: `每个工作表须有一个列表，每列对应一项（${counts.join('、')}）。`,
    })
  }
  const odd = mapping
    .flat()
    .find((field) => field !== null && !Object.hasOwn(FIELDS, field) && !field.startsWith(DETAIL))
  if (odd !== undefined)
    throw new AppError('invalid-mapping', { en: `There is no field “${odd}”.`, zh: `没有“${odd}”这个字段。` })
  if (!mapping.flat().some(Boolean))
    throw new AppError('invalid-mapping', {
      en: 'Choose what at least one column gets.',
      zh: '请至少为一列选择填写内容。',
    })
  return db().$transaction(async (tx) => {
    const data = { mappingJson: storedTable.mapping.write(mapping), mappedAt: new Date() }
    const [row] = await tx.noticeTable.updateManyAndReturn({ where: { id }, data, omit: { bytes: true } })
    if (!row) throw tableNotFound(id)
    await audit(tx, actor, 'notice.table-mapped', noticeId, { fileName, mapping })
    return describeTable(row)
  })
}

export async function removeTable(actor: Actor, id: string): Promise<void> {
  requireRole(actor, 'analyst')
  const { noticeId, fileName } = await getTable(id)
  await db().$transaction(async (tx) => {
    await tx.noticeTable.deleteMany({ where: { id } })
    await audit(tx, actor, 'notice.table-removed', noticeId, { fileName })
  })
}

/** With the findings as they stand. Nothing is stored. */
export async function getFilledTable(id: string): Promise<{ fileName: string; bytes: Uint8Array }> {
  const { noticeId, fileName, bytes, layoutJson, mappingJson, mappedAt } = await getTable(id)
  if (!mappedAt) {
    throw new AppError('wrong-state', {
      en: 'Confirm what goes into each column of the table first.',
      zh: '请先确认表格各列的填写内容。',
    })
  }
  const [{ items }, letterhead] = await Promise.all([getNotice(noticeId).then(loadSnapshot), getLetterhead()])
  const contacts = await listContacts(noticeId)
  contacts.set('', { name: letterhead.contactName, phone: letterhead.contactPhone })
  const findings = {
    items,
    contacts,
    organisation: letterhead.name,
    today: dayOf(new Date().toISOString(), letterhead.timeZone),
  }
  const [layouts, mapping] = [storedTable.layouts.read(layoutJson), storedTable.mapping.read(mappingJson)]
  return { fileName, bytes: await inPool('fillTable', [bytes, layouts, mapping, findings]) }
}

/** Whoever answered for the unit, or else its contact on the list. */
async function listContacts(noticeId: string): Promise<Map<string, Contact>> {
  const units = await db().unit.findMany({
    include: { notices: { where: { noticeId } } },
    orderBy: { archived: 'desc' },
  })
  return new Map(
    units.map(({ name, contact, notices: [sent] }) => {
      if (sent?.respondentName) return [name, { name: sent.respondentName, phone: sent.respondentPhone }]
      const phone = /[+(]?\d[\d\s()-]{5,}\d/.exec(contact ?? '')?.[0] ?? null
      const person = contact?.replace(phone ?? '', '').replace(/^[\s,，、:：]+|[\s,，、:：]+$/g, '')
      return [name, { name: person || null, phone }]
    }),
  )
}

async function getTable(id: string): Promise<NoticeTable> {
  const row = await db().noticeTable.findUnique({ where: { id: lookupKey(id) } })
  if (row) return row
  throw tableNotFound(id)
}

function tableNotFound(id: string): AppError {
  return notFound('table-not-found', { en: 'table', zh: '表格' }, id)
}

function describeTable({
  id,
  noticeId,
  fileName,
  mappedAt,
  ...row
}: Omit<NoticeTable, 'bytes'>): RegulatorTable {
  const mapping = storedTable.mapping.read(row.mappingJson)
  const sheets = storedTable.layouts.read(row.layoutJson).map(({ sheet, columns, kept }, at) => ({
    name: sheet,
    columns: columns.map(({ heading }, place) => ({ heading, field: mapping[at]?.[place] ?? null })),
    keptRows: kept,
    rowsBy: findGrain(mapping[at] ?? []),
  }))
  return { id, noticeId, fileName, mapped: mappedAt !== null, sheets }
}

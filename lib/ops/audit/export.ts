import { z } from 'zod'
import { LANGUAGES, type Language } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { asText, csvLine } from './csv'
import { type AuditEntry, conditionOf, filterSchema, readPage } from './events'

const BATCH = 1000
/** Without it Excel reads the file in the system's own encoding. */
const BYTE_ORDER_MARK = '\uFEFF'
const HEADINGS: Record<Language, string[]> = {
  en: [
    'Event',
    'Time (UTC)',
    'Person',
    'Person id',
    'Action',
    'Action code',
    'Subject',
    'Subject id',
    'Details',
  ],
  zh: ['序号', '时间（UTC）', '操作人', '操作人标识', '操作', '操作代码', '对象', '对象标识', '详情'],
}

export const exportSchema = filterSchema.extend({ lang: z.enum(LANGUAGES).default('en') })

/** Every event that the filter lets through, as CSV. It is read only as fast as it is taken. */
export async function exportEvents(actor: Actor, query: unknown): Promise<ReadableStream<Uint8Array>> {
  requireRole(actor, 'admin')
  const { lang, ...filter } = parseWith(exportSchema, query)
  const where = await conditionOf(filter)
  await audit(db(), actor, 'audit.exported', 'audit', filter)
  let before: string | null = null
  return new ReadableStream({
    start: (stream) => stream.enqueue(Buffer.from(BYTE_ORDER_MARK + csvLine(HEADINGS[lang]))),
    async pull(stream) {
      const { events, next } = await readPage(where, before, BATCH)
      stream.enqueue(Buffer.from(events.map((event) => lineOf(event, lang)).join('')))
      before = next
      if (next === null) stream.close()
    },
  })
}

function lineOf({ id, at, person, action, actionName, subject, detail }: AuditEntry, lang: Language): string {
  const details = detail === null ? '' : JSON.stringify(detail)
  const texts = [
    person.name,
    person.id ?? '',
    actionName[lang],
    action,
    subject.name[lang],
    subject.id,
    details,
  ]
  return csvLine([id, at.toISOString(), ...texts.map(asText)])
}

import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, optionalText } from '@/lib/base/fields'
import { FINDINGS } from '@/lib/base/finding'
import { parseWith, rule } from '@/lib/base/parse-with'
import { CRITICALITIES } from '@/lib/evidence/model/component'
import { canonicalId, isAdvisoryId, isCveId } from '@/lib/evidence/model/ids'
import { passageSchema } from '@/lib/evidence/model/passage'
import { RATINGS, type Rating, type TypedFacts } from '@/lib/evidence/model/typed-facts'
import { HOST_STATUSES, type Host, type Notice } from './case'
import { pickCells } from './hosts/host-table'

// What people enter about a triage, checked and tidied.

const RATING_WORDS: Record<string, Rating> = {
  超危: 'critical',
  严重: 'critical',
  紧急: 'critical',
  高危: 'high',
  高: 'high',
  中危: 'medium',
  中: 'medium',
  低危: 'low',
  低: 'low',
}

const rating = z
  .string()
  .transform((word) => RATING_WORDS[word] ?? word.toLowerCase())
  .pipe(z.enum(RATINGS))

export const deadline = z
  .string()
  .transform((text) => text.replace(' ', 'T'))
  .pipe(
    z.union(
      [z.iso.date(), z.iso.datetime({ local: true, offset: true })],
      rule({
        en: 'must be a date such as 2026-04-24 or 2026-04-24T17:00',
        zh: '须为日期，如 2026-04-24 或 2026-04-24T17:00',
      }),
    ),
  )
  // A browser's date field gives the year 0026 for a typed "26".
  .refine(
    (text) => !/^0\d{3}-/.test(text),
    rule({ en: 'needs the year in full, such as 2026', zh: '年份须写全，如 2026' }),
  )

const enteredNoticeSchema = z.strictObject({
  issuer: optionalText,
  title: optionalText,
  number: optionalText,
  rating: optional(rating),
  deadline: optional(deadline),
  exploited: z.boolean().default(false),
}) satisfies z.ZodType<Notice>

const day = optional(z.iso.date()).optional()

export const factsSchema = z.strictObject({
  name: optionalText,
  alias: optionalText,
  product: optionalText,
  versions: optionalText,
  unaffected: optionalText.optional(),
  fixedIn: optionalText.optional(),
  conditions: optionalText.optional(),
  unread: z.array(passageSchema).optional().describe('Taken only when a triage starts.'),
  corrected: z
    .boolean()
    .optional()
    .describe('They differ from the notice’s. Taken only when a triage starts.'),
  settled: z
    .array(z.string())
    .optional()
    .describe('The `text` of each passage that adds no affected version.'),
  weakness: optional(
    z
      .string()
      .toUpperCase()
      .regex(/^CWE-\d+$/, rule({ en: 'must look like CWE-89', zh: '格式须如 CWE-89' })),
  ),
  score: optional(z.number().min(0).max(10)),
  exploited: z.boolean().default(false),
  exploitedSince: day.describe('The earliest known exploitation. Left out, it keeps its value.'),
  noticedOn: day.describe('The date of the notice. Left out, it keeps its value.'),
  indicators: optionalText,
  fix: optionalText,
}) satisfies z.ZodType<TypedFacts>

const derived = (what: string): z.ZodOptional<z.ZodUnknown> =>
  z.unknown().optional().describe(`${what} It is ignored when sent.`)

export const hostTableSchema = z.array(
  z.strictObject({
    host: z
      .string()
      .trim()
      .min(1, rule({ en: 'a host needs a name', zh: '主机须有名称' })),
    ip: optionalText,
    product: optionalText,
    version: optionalText,
    status: z.enum(HOST_STATUSES),
    exposure: z.enum(FINDINGS),
    owner: optionalText,
    date: optional(z.iso.date()),
    // Left out, these keep their stored values.
    criticality: optional(z.enum(CRITICALITIES)).optional(),
    justification: optionalText.optional(),
    system: optionalText.optional(),
    measure: optionalText.optional(),
    retestDate: optional(z.iso.date()).optional(),
    unit: optionalText
      .optional()
      .describe('Taken only for a new row of the organisation’s table, which then goes to that unit.'),
    writtenUnit: derived('What the inventory calls that unit.'),
    details: derived('The inventory’s further columns, by heading.'),
    match: derived('What an inventory showed.'),
    check: derived('What the ranges say of a typed version.'),
    repair: derived('When it was fixed or mitigated, and its version until then.'),
    formerly: derived('Its earlier names and addresses.'),
  }),
)

export function readNotice(input: unknown): Notice {
  return parseWith(z.object({ notice: enteredNoticeSchema }), { notice: input ?? {} }, 'invalid-notice')
    .notice
}

/** Whoever replaces `stored` facts keeps their unread passages, but for those that they name as settled. */
export function readFacts(input: unknown, stored?: TypedFacts): TypedFacts {
  const { settled = [], ...given } = parseWith(factsSchema, input, 'invalid-facts')
  const facts = {
    ...given,
    unaffected: given.unaffected === undefined ? stored?.unaffected : given.unaffected,
    fixedIn: given.fixedIn === undefined ? stored?.fixedIn : given.fixedIn,
    conditions: given.conditions === undefined ? stored?.conditions : given.conditions,
    exploitedSince: given.exploitedSince === undefined ? stored?.exploitedSince : given.exploitedSince,
    noticedOn: given.noticedOn === undefined ? stored?.noticedOn : given.noticedOn,
    corrected: (stored ?? given).corrected,
    unread: (stored ?? given).unread?.filter(({ text }) => !settled.includes(text)),
  }
  if (facts.alias && isAdvisoryId(facts.alias)) return facts
  const alias = facts.alias && canonicalId(facts.alias)
  if (alias === null || isCveId(alias)) return { ...facts, alias }
  throw new AppError('invalid-facts', {
    en: `${alias} is not a CVE id. Only a CVE id can be attached later.`,
    zh: `${alias} 不是 CVE 编号。只能补充关联 CVE 编号。`,
  })
}

export function readHostTable(input: unknown): Host[] {
  return parseWith(hostTableSchema, input, 'invalid-hosts').map(pickCells)
}

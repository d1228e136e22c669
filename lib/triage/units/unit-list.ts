import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { rule } from '@/lib/base/parse-with'
import { firstProblems } from '@/lib/base/problems'
import { LINE_END } from '@/lib/base/tables/read-text'
import { join, present, SEMICOLON } from '@/lib/base/text'
import { ownerKey, unitKey } from '@/lib/evidence/model/unit-names'
import { createLineReader, type UnitLine } from './unit-line'

const emailSchema = z.email(rule({ en: 'must be an email address', zh: '须为电子邮箱地址' })).max(200)

export const unitSchema = z.strictObject({
  name: plainLine,
  assignee: optional(plainLine),
  email: optional(emailSchema),
  contact: optional(plainLine).optional().describe('Whom to call. Left out, it stays as it is.'),
})

export interface PastedUnit {
  name: string
  email: string | null
  contact: string | null
}

/** Room for blank lines and repeats. */
const MOST_LINES = 4 * LIMITS.units
const LONGEST_LINE = 1_000

/** One unit a line, with or without a number before it and a contact after it. The error names the bad lines. */
export function readUnitList(text: string): { units: PastedUnit[]; ignoredColumns: string[] } {
  const units = new Map<string, PastedUnit>()
  const faults: Phrase[] = []
  const lines = splitUnitLines(text)
  const reader = createLineReader(lines.map((line) => (line.length > LONGEST_LINE ? '' : line)))
  for (const [at, line] of lines.entries()) {
    if (line.length > LONGEST_LINE) {
      faults.push({
        en: `line ${at + 1} has over ${LONGEST_LINE} characters`,
        zh: `第 ${at + 1} 行超过 ${LONGEST_LINE} 字`,
      })
      continue
    }
    const read = reader.read(at)
    if (!read) continue
    const known = units.get(unitKey(read.name))
    const fault = findLineFault(read, known)
    if (fault) faults.push({ en: `line ${at + 1} ${fault.en}`, zh: `第 ${at + 1} 行${fault.zh}` })
    else {
      const contacts = new Set(present([known?.contact, read.contact]))
      units.set(unitKey(read.name), {
        name: known?.name ?? read.name,
        email: read.addresses[0] ?? known?.email ?? null,
        contact: [...contacts].join('; ') || null,
      })
    }
  }
  if (units.size + faults.length === 0) faults.push({ en: 'there is no name', zh: '没有单位名称' })
  if (faults.length === 0) return { units: [...units.values()], ignoredColumns: reader.ignoredColumns }
  const { en, zh } = join(firstProblems(faults), SEMICOLON)
  throw new AppError('invalid-units', { en: `No unit was added: ${en}.`, zh: `未添加任何单位：${zh}。` })
}

function splitUnitLines(text: string): string[] {
  const lines = text.trimEnd().split(LINE_END, MOST_LINES + 1)
  if (lines.length <= MOST_LINES) return lines.map((line) => line.trimEnd())
  throw new AppError('too-many-units', {
    en: `The text has over ${MOST_LINES} lines; the limit is ${LIMITS.units} units.`,
    zh: `文本超过 ${MOST_LINES} 行，单位上限为 ${LIMITS.units} 个。`,
  })
}

function findLineFault(
  { name, contact, more, addresses: [email, other] }: UnitLine,
  known?: PastedUnit,
): Phrase | null {
  if (!name || !unitKey(name)) return { en: 'has no name', zh: '缺少单位名称' }
  if (more.length > 0)
    return {
      en: 'has columns besides a name and a contact; paste their headings too',
      zh: '除名称和联系方式外还有其他列，请连同表头一起粘贴',
    }
  if (ownerKey({ unit: name }) === '')
    return { en: 'names the organisation itself, which needs no entry', zh: '是本级，无须列入名录' }
  if ([name, contact || name].some((text) => !plainLine.safeParse(text).success)) {
    return {
      en: 'has a name or a contact of over 200 characters, or with control characters',
      zh: '的名称或联系人超过 200 字或含控制字符',
    }
  }
  if (other || (email && known?.email && known.email !== email)) {
    return { en: 'gives a second email address for one unit', zh: '为同一单位给出了第二个邮箱' }
  }
  const isBad = email !== undefined && !emailSchema.safeParse(email).success
  return isBad ? { en: `has “${email}”, which is no email address`, zh: `的“${email}”不是邮箱地址` } : null
}

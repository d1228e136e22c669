import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { optional, plainLine } from '@/lib/base/fields'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { rule } from '@/lib/base/parse-with'
import { firstProblems } from '@/lib/base/problems'
import { LINE_END } from '@/lib/base/tables/read-text'
import { join, SEMICOLON } from '@/lib/base/text'
import { unitKey } from '@/lib/evidence/model/unit-names'

const emailSchema = z.email(rule({ en: 'must be an email address', zh: '须为电子邮箱地址' })).max(200)

export const unitSchema = z.strictObject({
  name: plainLine,
  assignee: optional(plainLine),
  email: optional(emailSchema),
})

export interface PastedUnit {
  name: string
  email: string | null
}

const HEADING = /^((下属)?单位(名称)?|名称|units?|unit ?name|name)$/i
const ADDRESS = /(?<![^\s,;，；<>])[^\s,;，；<>]*@[^\s,;，；<>]*/g
/** Room for blank lines and repeats. */
const MOST_LINES = 4 * LIMITS.units
const LONGEST_LINE = 1_000

/** One unit a line, with or without a contact's email address. The error names the bad lines. */
export function readUnitList(text: string): PastedUnit[] {
  const units = new Map<string, PastedUnit>()
  const faults: Phrase[] = []
  for (const [at, line] of splitUnitLines(text).entries()) {
    if (line.length > LONGEST_LINE) {
      faults.push({
        en: `line ${at + 1} has over ${LONGEST_LINE} characters`,
        zh: `第 ${at + 1} 行超过 ${LONGEST_LINE} 字`,
      })
      continue
    }
    const addresses = line.match(ADDRESS) ?? []
    const cells = line
      .replace(ADDRESS, '')
      .split('\t')
      .map((cell) => cell.replace(/^[\s,;，；<>]+|[\s,;，；<>]+$/g, ''))
      .filter(Boolean)
    if (cells.length + addresses.length === 0) continue
    if (units.size + faults.length === 0 && cells.some((cell) => HEADING.test(cell))) continue
    // A sheet's first column often numbers its rows.
    const names = cells.length > 1 && /^\d+$/.test(cells[0] ?? '') ? cells.slice(1) : cells
    const [name = '', email = null] = [names[0], addresses[0]]
    const known = units.get(unitKey(name))
    const fault = findLineFault(names, addresses, known)
    if (fault) faults.push({ en: `line ${at + 1} ${fault.en}`, zh: `第 ${at + 1} 行${fault.zh}` })
    else units.set(unitKey(name), { name: known?.name ?? name, email: email ?? known?.email ?? null })
  }
  if (units.size + faults.length === 0) faults.push({ en: 'there is no name', zh: '没有单位名称' })
  if (faults.length === 0) return [...units.values()]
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
  [name, ...more]: string[],
  [email, other]: string[],
  known?: PastedUnit,
): Phrase | null {
  if (!name || !unitKey(name)) return { en: 'has no name', zh: '缺少单位名称' }
  if (more.length > 0)
    return { en: 'has columns besides a name and an email address', zh: '除名称和邮箱外还有其他列' }
  if (!plainLine.safeParse(name).success) {
    return {
      en: 'has a name of over 200 characters, or with control characters',
      zh: '的名称超过 200 字或含控制字符',
    }
  }
  if (other || (email && known?.email && known.email !== email)) {
    return { en: 'gives a second email address for one unit', zh: '为同一单位给出了第二个邮箱' }
  }
  const isBad = email !== undefined && !emailSchema.safeParse(email).success
  return isBad ? { en: `has “${email}”, which is no email address`, zh: `的“${email}”不是邮箱地址` } : null
}

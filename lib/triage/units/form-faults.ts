import type { CodeOf } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { firstProblems, shortened } from '@/lib/base/problems'
import type { Sheet, SheetRow } from '@/lib/base/tables/sheet'
import { join } from '@/lib/base/text'

export interface Fault {
  /** As `Questions!B12`. */
  cell: string
  message: Phrase
}

/** Whether it went through. A refusal becomes a fault of that cell. */
export function attempt(faults: Fault[], cell: string, label: Phrase | null, read: () => unknown): boolean {
  try {
    read()
    return true
  } catch (error) {
    if (!isAppError(error)) throw error
    const bare = {
      en: error.phrase.en.replace(/^(: |The answer was not saved\. )/, ''),
      zh: error.phrase.zh.replace(/^(：|回答未保存。)/, ''),
    }
    faults.push({ cell, message: join([label, bare], { en: ': ', zh: '：' }) })
    return false
  }
}

export function refuseForm(faults: Fault[], unlisted: number): AppError {
  const lead = { en: 'The form was not imported. Put these right:', zh: '反馈表未导入。请改正以下各处：' }
  return refuseWith('invalid-form', lead, faults, unlisted)
}

export function refuseWithdrawals(found: Fault[]): AppError {
  const lead = {
    en: 'The form was not imported, as it takes back a risk that the unit reported. Check with the unit, then import it with the reason.',
    zh: '反馈表未导入：其中撤回了该单位此前报告的风险。请向该单位核实，写明理由后再导入。',
  }
  return refuseWith('form-withdraws-risk', lead, found)
}

function refuseWith(code: CodeOf<'invalid'>, lead: Phrase, found: Fault[], unlisted = 0): AppError {
  const faults = found
    .slice(0, LIMITS.problemsListed)
    .map(({ cell, message }) => ({ cell, message: shortened(message, 400) }))
  const lines = faults.map(({ cell, message }) => ({
    en: `${cell} ${message.en}`,
    zh: `${cell} ${message.zh}`,
  }))
  const listed = firstProblems(lines, unlisted + found.length - faults.length)
  return new AppError(code, join([lead, ...listed], verbatim('\n')), { details: { faults } })
}

export function cellOf({ name }: Sheet, { line }: SheetRow, column: number): string {
  const letters = (index: number): string =>
    (index >= 26 ? letters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  return `${name}!${letters(column)}${line}`
}

export function noResult(): AppError {
  return new AppError('invalid-form', {
    en: 'this is a formula with no result',
    zh: '这是没有计算结果的公式',
  })
}

import type { CodeOf } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import { type Phrase, verbatim } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { firstProblems, shortened } from '@/lib/base/problems'
import type { Sheet, SheetRow } from '@/lib/base/tables/sheet'
import { join } from '@/lib/base/text'

export interface Fault {
  /** As `Reply!F6`. */
  cell: string
  message: Phrase
}

export const NO_HEADINGS = {
  en: 'this sheet’s headings are gone or changed; put them back',
  zh: '该工作表的表头缺失或被改动，请恢复',
}

export const NO_QUESTION = {
  en: 'this belongs to no question; move it into a yellow cell',
  zh: '该单元格不属于任何问题，请移入黄色单元格',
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

/** What only an analyst's reason lets in. */
export function holdForm(outdated: Fault[], withdrawn: Fault[]): AppError {
  const cause = join(
    [
      outdated.length > 0 && { en: 'is out of date', zh: '该表已过时' },
      withdrawn.length > 0 && { en: 'takes back a risk that is on record', zh: '其中撤回了已有记录的风险' },
    ],
    { en: ' and ', zh: '，且' },
  )
  const lead = {
    en: `The form was not imported, as it ${cause.en}. Check with the unit, then import it with the reason.`,
    zh: `反馈表未导入：${cause.zh}。请向该单位核实，写明理由后再导入。`,
  }
  return refuseWith(outdated.length > 0 ? 'form-outdated' : 'form-withdraws-risk', lead, [
    ...outdated,
    ...withdrawn,
  ])
}

export function notAForm(): AppError {
  return new AppError('not-a-form', {
    en: 'This is not one unit’s form as it went out. Fill in that very file: sheets that are copied to another workbook cannot be read.',
    zh: '这不是下发的单位反馈表。请在下发的原文件中填写，复制到其他工作簿的表格无法识别。',
  })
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

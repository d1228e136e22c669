import type { ErrorCode } from '@/lib/base/error-codes'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { type Phrase, verbatim } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { cleanCell, isBlank, isUnknown, readDate, wordOf, yesOrNo } from '@/lib/base/tables/cells'
import { openFile } from '@/lib/base/tables/read-file'
import type { Sheet, SheetRow } from '@/lib/base/tables/sheet'
import { checkHostRows, findHostTable } from '@/lib/triage/rules/host-input/find-table'
import { type HostInput, readHostCells, readHostRow } from '@/lib/triage/rules/host-input/host-row'
import { readField } from '@/lib/workflow/answer'
import type { FormField } from '@/lib/workflow/form'
import { attempt, cellOf, type Fault, noResult } from './form-faults'
import {
  ANSWER_COLUMN,
  type AskedForm,
  cellFields,
  FORM_MARK,
  fieldKey,
  KEY_COLUMN,
  tableField,
} from './form-layout'

export interface ReturnedAnswer extends AskedForm {
  /** Where its finding is. */
  cell: string
  /** `null` if all of it was left blank, or it has a fault. */
  values: JsonObject | null
  /** The keys of the findings that are `unknown` in `values` only because their cells are blank. */
  blankFindings: string[]
  faulty: boolean
}

/** `readForm` on a file. `unlisted` counts the faults that are left out. */
export async function readFormFile(
  bytes: Uint8Array,
  identity: string,
  asked: AskedForm[],
): Promise<ReturnType<typeof readForm> & { unlisted: number; hostSheet: string }> {
  const content = await openFile(bytes, {
    en: 'A unit’s form is an xlsx file.',
    zh: '单位反馈表应为 xlsx 文件。',
  })
  const sheets = typeof content === 'string' ? [] : content
  checkHostRows(sheets, LIMITS.hostsPerTriage)
  const { answers, faults } = readForm(sheets, identity, asked)
  const unlisted = faults.splice(LIMITS.problemsListed).length
  return { answers, faults, unlisted, hostSheet: sheets.at(-1)?.name ?? '' }
}

/** Reads every answer on a returned form, with the checks of a typed one. Faults are gathered, not thrown. */
function readForm(
  sheets: Sheet[],
  identity: string,
  asked: AskedForm[],
): { answers: ReturnedAnswer[]; faults: Fault[] } {
  const sheet = questionSheet(sheets, identity)
  const faults: Fault[] = []
  const table = tableField(asked)
  const hosts = sheets.filter((each) => each !== sheet).flatMap((each) => readFormHosts(each, faults))
  const hostsAreFaulty = faults.length > 0
  const answers = asked.map((each): ReturnedAnswer => {
    const { nodeId, form } = each
    const before = faults.length
    const [input, places] = [{} as JsonObject, new Map<FormField, string>()]
    const unread = new Set<FormField>()
    for (const field of cellFields(each, table)) {
      const rows = sheet.rows.filter(({ cells }) => cells[KEY_COLUMN] === fieldKey(nodeId, field))
      const row = rows.at(-1)
      places.set(field, row ? cellOf(sheet, row, ANSWER_COLUMN) : sheet.name)
      const isRead = attempt(faults, places.get(field) ?? '', field.label, () => {
        const value = row && cellValue(field, answerIn(row, rows.length))
        if (value !== undefined) input[field.key] = value
      })
      if (!isRead) unread.add(field)
    }
    const listed = form.fields.find((field) => fieldKey(nodeId, field) === table)
    if (listed && hosts.length > 0) input[listed.key] = hosts
    const findings = form.fields.filter(({ type }) => type === 'finding')
    const cell = (findings[0] && places.get(findings[0])) ?? sheet.name
    const isFilled = Object.keys(input).length > 0
    const blankFindings = findings.map(({ key }) => key).filter((key) => input[key] === undefined)
    const values: JsonObject = {}
    if (isFilled) {
      for (const key of blankFindings) input[key] = 'unknown'
      for (const field of form.fields.filter((candidate) => !unread.has(candidate))) {
        attempt(faults, places.get(field) ?? cell, field.label, () => {
          const value = readField(form, field, input)
          if (value !== undefined) values[field.key] = value
        })
      }
    }
    const faulty = faults.length > before || (listed !== undefined && hostsAreFaulty)
    return { ...each, cell, blankFindings, faulty, values: isFilled && !faulty ? values : null }
  })
  const keys = new Set(
    asked.flatMap((each) => cellFields(each, table).map((field) => fieldKey(each.nodeId, field))),
  )
  for (const row of sheet.rows) {
    if (!row.cells[ANSWER_COLUMN]?.trim() || keys.has(row.cells[KEY_COLUMN] ?? '')) continue
    const message = {
      en: 'this belongs to no question; move it into a yellow cell',
      zh: '该单元格不属于任何问题，请移入浅黄色单元格',
    }
    faults.push({ cell: cellOf(sheet, row, ANSWER_COLUMN), message })
  }
  if (table === null && hosts.length > 0) {
    faults.push({
      cell: sheet.name,
      message: { en: 'this workflow’s questions take no hosts', zh: '该工作流的问题不登记主机' },
    })
  }
  return { answers, faults }
}

/** The rows of a form's Hosts sheet. A blank status is unknown, whatever the answer. */
function readFormHosts(sheet: Sheet, faults: Fault[]): HostInput[] {
  const table = findHostTable(sheet)
  if (!table) {
    const message = {
      en: 'this sheet has no headings such as Host and Status',
      zh: '该工作表有内容，但没有“主机”“状态”等表头',
    }
    if (sheet.rows.some(({ cells }) => cells.some(cleanCell))) faults.push({ cell: sheet.name, message })
    return []
  }
  const hosts: HostInput[] = []
  const nowhere = verbatim('')
  for (const row of table.rows) {
    if (Object.keys(row.named).length === 0 && !row.uncalculated?.length) continue
    // Each cell alone first, so that all of a row's faults are named, each at its own column.
    const before = faults.length
    for (const [at, column] of table.columns.entries()) {
      if (!column) continue
      attempt(faults, cellOf(sheet, row, at), null, () => {
        if (row.uncalculated?.includes(at)) throw noResult()
        if (column === 'version' && row.doubts?.[at]) {
          throw new AppError('invalid-form', {
            en: 'the version is stored as a number or a date; type it again as text',
            zh: '版本被存成了数字或日期，请以文本重新填写',
          })
        }
        if (column !== 'host') readHostCells({ host: 'host', [column]: row.cells[at] }, nowhere)
      })
    }
    if (faults.length > before) continue
    attempt(faults, cellOf(sheet, row, 0), null, () => {
      const host = readHostRow(row, nowhere)
      hosts.push({ ...host, status: host.status ?? 'unknown' })
    })
  }
  return hosts
}

function questionSheet(sheets: Sheet[], identity: string): Sheet {
  const markIn = ({ rows }: Sheet): string | undefined =>
    rows.map(({ cells }) => cells[KEY_COLUMN]).find((cell) => cell?.startsWith(`${FORM_MARK}/`))
  const [sheet, another] = sheets.filter(markIn)
  if (!sheet || another) {
    throw new AppError('not-a-form', {
      en: 'This is not one unit’s form: it needs exactly one sheet of questions, with column D as it went out.',
      zh: '这不是一份单位反馈表：文件中须有且仅有一张问题表，且 D 列保持下发时的内容。',
    })
  }
  if (markIn(sheet) === identity) return sheet
  const [, runId] = markIn(sheet)?.split('/') ?? []
  const [code, other]: [ErrorCode, Phrase] =
    identity.split('/')[1] === runId
      ? ['form-of-another-unit', { en: 'another unit', zh: '另一个单位' }]
      : ['form-of-another-triage', { en: 'another triage', zh: '另一次排查' }]
  throw new AppError(code, {
    en: `This form was made for ${other.en}. Nothing was changed.`,
    zh: `该反馈表是为${other.zh}生成的，本次未作修改。`,
  })
}

function answerIn({ cells, uncalculated }: SheetRow, copies: number): string {
  if (copies > 1)
    throw new AppError('invalid-form', {
      en: 'this row is there more than once; keep one',
      zh: '该行出现了不止一次，请只保留一行',
    })
  if (uncalculated?.includes(ANSWER_COLUMN)) throw noResult()
  return cells[ANSWER_COLUMN] ?? ''
}

/** A cell as the value that the page would send. Text is kept as written. */
function cellValue({ type, options }: FormField, text: string): unknown {
  const cell = cleanCell(text)
  if (type === 'text') return text.trim() ? text : undefined
  const option = options.find(({ value, label }) =>
    [value, label.en, label.zh].some((each) => cleanCell(each) === cell),
  )
  if (option) return option.value
  // 无 may be meant as "no" or as "nothing to say", so for a finding it is refused below.
  if (isBlank(cell) && !(type === 'finding' && /^(无|none)$/.test(wordOf(cell)))) return undefined
  if (type === 'hosts') return text
  if (type === 'date') return readDate(cell, verbatim(''))
  if (type === 'number') return Number(cell)
  if (type === 'choice') return cell
  if (isUnknown(cell)) return type === 'finding' ? 'unknown' : undefined
  const said = yesOrNo(cell, false)
  if (said) return type === 'flag' ? said === 'yes' : said
  throw new AppError('invalid-form', {
    en: `“${cell}” is not yes, no or unknown`,
    zh: `无法识别“${cell}”，请填：是、否或不确定`,
  })
}

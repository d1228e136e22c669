import { AppError, isAppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { LIMITS } from '@/lib/base/limits'
import { cleanCell } from '@/lib/base/tables/cells'
import { cleanRow } from '@/lib/base/tables/columns'
import { openFile } from '@/lib/base/tables/read-file'
import type { Sheet, SheetRow } from '@/lib/base/tables/sheet'
import type { HostColumn } from '@/lib/evidence/model/host-words'
import { checkHostRows, findHostTable } from '@/lib/triage/rules/host-input/find-table'
import { cellOf, type Fault, NO_HEADINGS, NO_QUESTION, noResult } from './faults'
import { ANSWER_COLUMNS, FACT_LABELS, type FlawIdentity, HEADINGS, type Heading, SHEET_NAMES } from './layout'
import { isEmptyRow, readFormHost } from './read-host-rows'
import { indexFlaws, type Manifest, readManifest, toWord } from './read-manifest'
import { readOldForm } from './read-old-form'
import { FORM_LIMITS, type ReturnedFlaw, type ReturnedForm } from './returned'
import { isFiller } from './words'

interface Reading extends Pick<ReturnedForm, 'faults' | 'notes' | 'places'> {
  findFlaw(cell: string): (FlawIdentity & ReturnedFlaw) | undefined
}

const LONGEST_FACT = 100
/** These went out filled in. */
const KNOWN_COLUMNS: HostColumn[] = ['system', 'host', 'ip', 'product']

const NO_FLAW = {
  en: 'this names none of the form’s vulnerabilities; pick one from the list, and give each a row of its own',
  zh: '无法确定该行属于哪个漏洞，请从下拉列表中选择，每个漏洞单独一行',
}

/** Reads a returned file. Faults in its cells are gathered, not thrown. */
export async function readFormFile(bytes: Uint8Array): Promise<ReturnedForm> {
  const expected = {
    en: 'This is not a unit’s form, which is an xlsx file.',
    zh: '这不是单位反馈表，反馈表应为 xlsx 文件。',
  }
  const content = await openFile(bytes, expected).catch((error: unknown) => {
    throw isAppError(error) && error.code === 'not-an-inventory'
      ? new AppError('not-a-form', expected)
      : error
  })
  const sheets = typeof content === 'string' ? [] : content
  checkHostRows(sheets, FORM_LIMITS.rows)
  const manifest = readManifest(sheets)
  const form = manifest ? readForm(sheets, manifest) : readOldForm(sheets)
  return {
    ...form,
    unlisted: form.faults.splice(LIMITS.problemsListed).length,
    notes: form.notes.slice(0, LIMITS.problemsListed),
  }
}

function readForm(all: Sheet[], manifest: Manifest): ReturnedForm {
  const sheets = all.filter((sheet) => !manifest.sheets.includes(sheet) && sheet.rows.length > 0)
  const flaws = manifest.flaws.map((flaw) => ({
    ...flaw,
    name: flaw.names[0] ?? null,
    cells: new Map(),
    hosts: [],
  }))
  const first = sheets[0]?.name ?? ''
  const reading: Reading = {
    findFlaw: indexFlaws(flaws),
    faults: [],
    notes: [],
    places: { answers: first, hosts: first },
  }
  for (const sheet of sheets) {
    if (readAnswerTable(sheet, reading) || readHostTable(sheet, reading)) continue
    const isOwn = Object.values(SHEET_NAMES).some((name) => says(sheet.name, name))
    if (isOwn) reading.faults.push({ cell: sheet.name, message: NO_HEADINGS })
    else
      reading.notes.push({
        en: `The sheet “${sheet.name}” was not read.`,
        zh: `未读取工作表“${sheet.name}”。`,
      })
  }
  const { faults, notes, places } = reading
  const fact = (label: Phrase): string | null => findFact(sheets, label, faults)
  refuseBorrowed(fact(FACT_LABELS.unit), manifest.unitName)
  const { noticeId, unitId, madeAt } = manifest
  const respondent = { name: fact(FACT_LABELS.name), phone: fact(FACT_LABELS.phone) }
  return { noticeId, unitId, madeAt, respondent, flaws, places, faults, unlisted: 0, notes }
}

function says(cell: string, { en, zh }: Phrase): boolean {
  const word = toWord(cell).replace(/[*:]$/, '')
  return word === toWord(en) || word === toWord(zh)
}

function readHeadings({ cells }: SheetRow): (Heading | undefined)[] {
  const headings = Object.keys(HEADINGS) as Heading[]
  return Array.from(cells, (cell) => (cell ? headings.find((each) => says(cell, HEADINGS[each])) : undefined))
}

/** Headings and the lines above them are never further down than this. */
const HEAD_ROWS = 40

/** The first sheet or the further questions. Returns whether it is one of them. */
function readAnswerTable(sheet: Sheet, { findFlaw, faults, notes }: Reading): boolean {
  const start = sheet.rows.slice(0, HEAD_ROWS).findIndex((row) => {
    const found = readHeadings(row)
    return (
      found.includes('flaw') &&
      (found.includes('lead') || (found.includes('question') && found.includes('answer')))
    )
  })
  const header = sheet.rows[start]
  if (!header) return false
  const headings = readHeadings(header)
  const columns = headings.flatMap((heading, at) =>
    ANSWER_COLUMNS.filter((each) => each === heading).map((column) => ({ column, at })),
  )
  const rows = sheet.rows.slice(start + 1)
  for (const row of rows) {
    const textUnder = (heading: Heading): string => cleanCell(row.cells[headings.indexOf(heading)] ?? '')
    const flaw = findFlaw(textUnder('flaw'))
    const label = headings.includes('question') ? toWord(textUnder('question')) : null
    const asked = flaw?.rows.find((each) => (each.label === null ? null : toWord(each.label)) === label)
    for (const { column, at } of columns) {
      const [text, place, key] = [row.cells[at] ?? '', cellOf(sheet, row, at), asked?.keys[column]]
      const earlier = key ? (flaw?.cells.get(key)?.text ?? '') : ''
      if (row.uncalculated?.includes(at)) faults.push({ cell: place, message: noResult().phrase })
      else if (!flaw || !key) {
        if (!isFiller(text)) faults.push({ cell: place, message: flaw ? NO_QUESTION : NO_FLAW })
      } else if (earlier === '') flaw.cells.set(key, { text, place })
      else if (text !== '' && toWord(text) !== toWord(earlier)) {
        const message = {
          en: 'another row answers this otherwise; keep one',
          zh: '另一行对此有不同的填写，请只保留一行',
        }
        faults.push({ cell: place, message })
      }
    }
  }
  notes.push(...noteUnread(sheet, header, rows, (at) => headings[at] !== undefined))
  return true
}

function readHostTable(sheet: Sheet, { findFlaw, faults, notes, places }: Reading): boolean {
  const table = findHostTable(sheet)
  if (!table) return false
  places.hosts = sheet.name
  const headings = readHeadings(table.header)
  const [flawAt, recordAt] = [headings.indexOf('flaw'), headings.indexOf('record')]
  const ownHeadings = [table.header.cells[flawAt], table.header.cells[recordAt]]
  for (const each of table.rows.filter((row) => !isEmptyRow(row))) {
    const flaw = findFlaw(each.cells[flawAt] ?? '')
    if (!flaw) faults.push({ cell: cellOf(sheet, each, Math.max(flawAt, 0)), message: NO_FLAW })
    const leftOut = each.leftOut.filter(([heading]) => !ownHeadings.includes(heading))
    const row = readFormHost(sheet, table, { ...each, leftOut }, faults)
    const isAnswered = Object.keys(each.named).some((column) => !KNOWN_COLUMNS.includes(column as HostColumn))
    if (row) flaw?.hosts.push({ row, isUntouched: Boolean(each.cells[recordAt]) && !isAnswered })
  }
  notes.push(
    ...noteUnread(
      sheet,
      table.header,
      table.rows,
      (at) => Boolean(table.columns[at]) || at === flawAt || at === recordAt,
    ),
  )
  return true
}

function noteUnread(
  sheet: Sheet,
  header: SheetRow,
  rows: SheetRow[],
  isRead: (column: number) => boolean,
): Phrase[] {
  const filled = new Set(
    rows.flatMap(({ cells }) => cells.flatMap((cell, at) => (isRead(at) || isFiller(cell) ? [] : at))),
  )
  return [...filled].map((at) => {
    const name =
      `${cellOf(sheet, header, at)} ${cleanCell(header.cells[at] ?? '').slice(0, LONGEST_FACT)}`.trim()
    return { en: `The column under ${name} was not read.`, zh: `未读取 ${name} 所在的列。` }
  })
}

/** What stands to the right of a label, or was typed after it. */
function findFact(sheets: Sheet[], label: Phrase, faults: Fault[]): string | null {
  for (const sheet of sheets) {
    for (const row of sheet.rows.slice(0, HEAD_ROWS).map(cleanRow)) {
      const at = row.cells.findIndex((cell) => says(cell.split(/[:：]/, 1).join(), label))
      if (at < 0) continue
      const value = row.cells[at]?.replace(/^[^:：]*[:：]? ?/, '') || (row.cells[at + 1] ?? '')
      if (isFiller(value) || Object.values(FACT_LABELS).some((other) => says(value, other))) return null
      if (value.length <= LONGEST_FACT || label === FACT_LABELS.unit) return value.toWellFormed()
      const message = {
        en: `this is longer than ${LONGEST_FACT} characters`,
        zh: `不得超过 ${LONGEST_FACT} 个字符`,
      }
      faults.push({ cell: cellOf(sheet, row, at + 1), message })
      return null
    }
  }
  return null
}

/** A unit that lost its form may take its neighbour's, and would then answer for the neighbour. */
function refuseBorrowed(written: string | null, unitName: string): void {
  if (written === null || toWord(written).replace(/\((盖章|公章)\)$/, '') === toWord(unitName)) return
  const other = written.slice(0, LONGEST_FACT)
  throw new AppError('form-of-another-unit', {
    en: `This form was made for ${unitName}, but now names “${other}”. Each unit must fill in its own, and leave its name as it is.`,
    zh: `该反馈表是为${unitName}生成的，填报单位却被改为“${other}”。各单位须使用本单位的反馈表，且不得修改单位名称。`,
  })
}

import writeWorkbook, { type CellObject } from 'write-excel-file/node'
import type { Phrase } from '@/lib/base/language'
import { headingCell, textCell } from '@/lib/triage/cases/workbook'
import type { FormContent } from './content'
import { type AnswerColumn, FACT_LABELS, type FormRow, HEADINGS, MANIFEST_MARK, SHEET_NAMES } from './layout'
import { type DropDown, type SheetSetup, setUpSheets } from './sheet-setup'
import { FINDING_WORDS, STATUS_WORDS } from './words'

type Row = (CellObject | null)[]
type Columns = [heading: Phrase, width: number][]

interface FormSheet extends SheetSetup {
  widths: number[]
  data: Row[]
}

/** Gives the source of a drop-down with these choices. */
type Offer = (choices: string[]) => string

const MANIFEST_SHEET = 'paicha'
const FONT_SIZE = 10
const SPARE_HOST_ROWS = 12
/** Below the spare rows, the drop-downs go on for this many. */
const FURTHER_HOST_ROWS = 2_000

const FLAW_COLUMNS: Columns = [
  [HEADINGS.flaw, 24],
  [HEADINGS.versions, 28],
  [HEADINGS.fixedIn, 12],
  [HEADINGS.conditions, 20],
  [HEADINGS.record, 15],
  [HEADINGS.lead, 12],
  [HEADINGS.justification, 21],
  [HEADINGS.checked, 16],
  [HEADINGS.notes, 14],
]

const HOST_COLUMNS: Columns = [
  [HEADINGS.flaw, 22],
  [{ en: 'System', zh: '系统名称' }, 13],
  [{ en: 'Host', zh: '主机' }, 14],
  [{ en: 'IP address', zh: 'IP地址' }, 17],
  [{ en: 'Product', zh: '产品' }, 13],
  [HEADINGS.record, 17],
  [{ en: 'Status', zh: '状态' }, 10],
  [{ en: 'Current version', zh: '当前版本' }, 10],
  [{ en: 'Exposed', zh: '对外暴露' }, 10],
  [{ en: 'Measure', zh: '处置措施' }, 15],
  [{ en: 'Fix date', zh: '处置日期' }, 11],
  [{ en: 'Retest date', zh: '复测日期' }, 11],
  [{ en: 'Owner', zh: '负责人' }, 8],
  [{ en: 'Justification', zh: '判定理由' }, 15],
]
const HOST_AT = { flaw: 0, status: 6, exposure: 8 }

const DETAIL_COLUMNS: Columns = [
  [HEADINGS.flaw, 32],
  [HEADINGS.question, 46],
  [HEADINGS.answer, 10],
  [HEADINGS.checked, 24],
  [HEADINGS.hosts, 16],
  [HEADINGS.notes, 16],
  [HEADINGS.hint, 30],
]

const HOST_INSTRUCTIONS = {
  en: 'One row for each host and vulnerability. Complete the yellow cells of the hosts on record, and add those that are missing. A blank cell or a deleted row leaves the record as it is. For a fixed host, give the version that runs now. An affected version that you call fixed or not affected needs a justification.',
  zh: '每台主机、每个漏洞填一行。已列出的主机请填写黄色单元格，未列出的请补充。留空或删除行不会改变已有记录。已修复的请填写当前版本；版本仍在受影响范围内而填“已修复”或“不受影响”的，须写明判定理由。日期如2026-04-23。',
}

const DETAIL_INSTRUCTIONS = {
  en: 'Only for the vulnerabilities to which you answered “Yes” or “Unknown”. Leave the other rows blank.',
  zh: '只需填写“是否受影响”答“是”或“不确定”的漏洞，其余各行留空。',
}

export async function writeForm(content: FormContent): Promise<Uint8Array> {
  const lists: string[][] = []
  const offer: Offer = (choices) => {
    const inline = choices.join(',')
    // Excel takes a list of up to 255 characters. Any other goes on the hidden sheet.
    if (inline.length < 250 && !choices.some((choice) => /[",，\n]/.test(choice))) return `"${inline}"`
    const first = lists.flat().length + 1
    lists.push(choices)
    return `${MANIFEST_SHEET}!$A$${first}:$A$${first + choices.length - 1}`
  }
  const sheets = [flawSheet, hostSheet, detailSheet].map((lay) => lay(content, offer))
  sheets.push(manifestSheet(content, lists.flat()))
  return writeWorkbook(
    sheets.map(({ name, widths, data, headingRow = -1 }, at) => ({
      sheet: name,
      orientation: 'landscape' as const,
      columns: widths.map((width) => ({ width })),
      // The first sheet's head is too tall to keep in sight.
      stickyRowsCount: at === 0 ? 0 : headingRow + 1,
      data: [...data.map((row) => fitHeight(row, widths)), [textCell('')]],
    })),
    {
      fontFamily: content.language === 'zh' ? '宋体' : 'Arial',
      fontSize: FONT_SIZE,
      features: [setUpSheets(sheets)],
    },
  ).toBuffer()
}

function flawSheet({ language, title, unitName, due, flaws }: FormContent, offer: Offer): FormSheet {
  const leads = flaws.map(({ flaw }) => flaw.rows.find(({ label }) => label === null))
  const question = [...new Set(leads.flatMap((lead) => lead?.prompt ?? []))].join(' ')
  const instructions = {
    en: `1. Fill in the yellow cells. “${HEADINGS.lead.en}” asks: ${question} A host that is fixed by now counts too. A blank is unknown, and never counts as “No”.\n2. If you answer “No” where hosts are on record as affected or to check, say why. If every answer is “No”, this sheet is all.\n3. With “Yes” or “Unknown”, also fill in the sheets “${SHEET_NAMES.hosts.en}” and “${SHEET_NAMES.details.en}”. This form is for your unit alone; return it as an .xlsx file.`,
    zh: `1. 请填写黄色单元格。“${HEADINGS.lead.zh}”指：${question}现已修复的也答“是”。留空视为未核实，不会视为“否”。\n2. 已有记录显示主机受影响或待核实而答“否”的，须写明理由。全部答“否”的，只需填写本页。\n3. 答“是”或“不确定”的，请继续填写“${SHEET_NAMES.hosts.zh}”“${SHEET_NAMES.details.zh}”两张工作表。本表仅限本单位使用，请以xlsx文件反馈。`,
  }
  const label = (key: keyof typeof FACT_LABELS): CellObject => heading(FACT_LABELS[key][language])
  const head: Row[] = [
    banner(title, FLAW_COLUMNS, { fontSize: 15, fontWeight: 'bold', align: 'center' }),
    [label('unit'), given(unitName), label('due'), given(due)],
    [label('name'), open(), label('phone'), open()],
    banner(instructions[language], FLAW_COLUMNS),
    FLAW_COLUMNS.map(([each]) => heading(each[language])),
  ]
  const rows = flaws.map(({ flaw, record }, at) => [
    ...[flaw.caption, flaw.versions, flaw.fixedIn, flaw.conditions, record].map(given),
    ...answerCells(leads[at], ['lead', 'justification', 'checked', 'notes']),
  ])
  const column = FLAW_COLUMNS.findIndex(([each]) => each === HEADINGS.lead)
  return {
    name: SHEET_NAMES.flaws[language],
    widths: FLAW_COLUMNS.map(([, width]) => width),
    headingRow: head.length - 1,
    data: [...head, ...rows],
    dropDowns: offerEach(leads, head.length, column, offer),
  }
}

function hostSheet({ language, unitName, flaws }: FormContent, offer: Offer): FormSheet {
  const head = tableHead(
    `${unitName} · ${SHEET_NAMES.hosts[language]}`,
    HOST_INSTRUCTIONS[language],
    HOST_COLUMNS,
    language,
  )
  const answers = HOST_COLUMNS.slice(HOST_AT.status).map(open)
  const known = flaws.flatMap(({ flaw, hosts }) =>
    hosts.map(({ system, host, ip, product, record }) => [
      ...[flaw.label, system, host, ip, product, record].map(given),
      ...answers,
    ]),
  )
  const spare = HOST_COLUMNS.map(([each]) => (each === HEADINGS.record ? unasked() : open()))
  const data = [...head, ...known, ...Array.from({ length: SPARE_HOST_ROWS }, () => spare)]
  const rows: DropDown['rows'] = [head.length, data.length + FURTHER_HOST_ROWS]
  const words = (choices: Record<string, Phrase>): string[] =>
    Object.values(choices).map((each) => each[language])
  return {
    name: SHEET_NAMES.hosts[language],
    widths: HOST_COLUMNS.map(([, width]) => width),
    headingRow: head.length - 1,
    data,
    dropDowns: [
      { column: HOST_AT.flaw, rows, source: offer(flaws.map(({ flaw }) => flaw.label)) },
      { column: HOST_AT.status, rows, source: offer(words(STATUS_WORDS)) },
      { column: HOST_AT.exposure, rows, source: offer(words(FINDING_WORDS)) },
    ],
  }
}

function detailSheet({ language, unitName, flaws }: FormContent, offer: Offer): FormSheet {
  const head = tableHead(
    `${unitName} · ${SHEET_NAMES.details[language]}`,
    DETAIL_INSTRUCTIONS[language],
    DETAIL_COLUMNS,
    language,
  )
  const asked = flaws.flatMap(({ flaw }) =>
    flaw.rows.filter(({ label }) => label !== null).map((row, at) => ({ ...row, flaw, isFirst: at === 0 })),
  )
  const rows = asked.map((row) =>
    [
      given(row.flaw.label),
      given(row.label),
      ...answerCells(row, ['answer', 'checked', 'hosts', 'notes']),
      { ...given(row.hint), textColor: '#595959', fontSize: 9 },
    ].map((cell): CellObject => (row.isFirst ? { ...cell, topBorderStyle: 'medium' } : cell)),
  )
  const column = DETAIL_COLUMNS.findIndex(([each]) => each === HEADINGS.answer)
  return {
    name: SHEET_NAMES.details[language],
    widths: DETAIL_COLUMNS.map(([, width]) => width),
    headingRow: head.length - 1,
    data: [...head, ...rows],
    dropDowns: offerEach(asked, head.length, column, offer),
  }
}

function manifestSheet(
  { noticeId, unitId, unitName, madeAt, flaws }: FormContent,
  choices: string[],
): FormSheet {
  const entries = [
    { noticeId, unitId, unitName, madeAt },
    ...flaws.map(({ flaw: { runId, basis, sentHosts, label, names, rows } }) => ({
      runId,
      basis,
      sentHosts,
      label,
      names,
      rows: rows.map((row) => ({ label: row.label, keys: row.keys })),
    })),
  ]
  const lines = [...choices, ...entries.map((entry) => MANIFEST_MARK + JSON.stringify(entry))]
  return { name: MANIFEST_SHEET, hidden: true, widths: [40], data: lines.map((line) => [textCell(line)]) }
}

function offerEach(
  rows: ({ choices: string[] } | undefined)[],
  first: number,
  column: number,
  offer: Offer,
): DropDown[] {
  return rows.flatMap((row, at): DropDown[] =>
    row?.choices.length ? [{ column, rows: [first + at, first + at], source: offer(row.choices) }] : [],
  )
}

const BOXED = { wrap: true, alignVertical: 'center', borderStyle: 'thin', borderColor: '#808080' } as const

function given(text: string | null | undefined): CellObject {
  return { ...textCell(text ?? ''), ...BOXED }
}

function heading(text: string): CellObject {
  return { ...headingCell(text), ...BOXED, align: 'center' }
}

function open(): CellObject {
  return { ...given(''), backgroundColor: '#FFF9D6' }
}

function unasked(): CellObject {
  return { ...given(''), backgroundColor: '#F2F2F2' }
}

function answerCells(row: FormRow | undefined, columns: AnswerColumn[]): CellObject[] {
  return columns.map((column) => (row?.keys[column] ? open() : unasked()))
}

function tableHead(
  title: string,
  instructions: string,
  columns: Columns,
  language: FormContent['language'],
): Row[] {
  return [
    banner(title, columns, { fontSize: 13, fontWeight: 'bold', align: 'center' }),
    banner(instructions, columns),
    columns.map(([each]) => heading(each[language])),
  ]
}

function banner(text: string, columns: Columns, style: Partial<CellObject> = {}): Row {
  const cell = { ...textCell(text), wrap: true, alignVertical: 'center' as const, ...style }
  return [{ ...cell, columnSpan: columns.length }, ...columns.slice(1).map(() => null)]
}

/** In points. */
const ROW_HEIGHT = { least: 22, most: 409 }

/** Not every program fits a row to its text, and none does for a merged cell. */
function fitHeight(row: Row, widths: number[]): Row {
  const heights = row.map((cell, at) => {
    const size = cell?.fontSize ?? FONT_SIZE
    const width = widths.slice(at, at + (cell?.columnSpan ?? 1)).reduce((sum, each) => sum + each, 0)
    // A Chinese character is two digits wide, and wrapping wastes some of each line.
    const room = (0.88 * width * FONT_SIZE) / size
    const lines = String(cell?.value ?? '')
      .split('\n')
      .map((line) => Math.ceil((line.length + (line.match(/[^ -~]/g)?.length ?? 0)) / room) || 1)
    return 6 + 1.35 * size * lines.reduce((sum, count) => sum + count, 0)
  })
  const height = Math.ceil(Math.min(ROW_HEIGHT.most, Math.max(ROW_HEIGHT.least, ...heights)))
  return row.map((cell, at) => (at === 0 ? { ...cell, height } : cell))
}

import type { Language } from '@/lib/base/language'
import { present } from '@/lib/base/text'
import { wallMinute } from '@/lib/base/time'
import { db, type Transaction } from '@/lib/platform/db/client'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { loadGuidance } from '@/lib/triage/cases/guidance'
import { formFor, nodeIdsOf, readPart, type StoredPart } from '@/lib/triage/cases/part-questions'
import { headingCell, textCell } from '@/lib/triage/cases/workbook'
import { unitPart } from '@/lib/triage/rules/units'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { citedName, fileStem } from '@/lib/triage/rules/wording/name'
import { loadUnit } from './board'
import {
  type AskedForm,
  FORM_MARK,
  type FormRow,
  formRows,
  HOST_HEADINGS,
  HOST_INSTRUCTIONS,
} from './form-layout'

const WIDTHS = [30, 42, 46, 12]
/** Rows that are formatted as text beforehand. */
const HOST_ROWS = 300

export function writeFormIdentity({ runId, unitId }: StoredPart): string {
  return `${FORM_MARK}/${runId}/${unitId}`
}

/** Every question at once, assets first, since a form cannot wait for an answer. */
export async function formsOf(tx: Transaction, part: StoredPart): Promise<AskedForm[]> {
  const asked: AskedForm[] = []
  const questions = part.questions.toSorted(
    (a, b) => Number(b.topic === 'asset') - Number(a.topic === 'asset'),
  )
  for (const nodeId of nodeIdsOf(questions)) asked.push({ nodeId, form: await formFor(tx, part, nodeId) })
  return asked
}

/** A blank form for a unit that cannot reach the server. */
export async function exportUnitForm(
  runId: string,
  unitId: string,
  language: Language,
): Promise<{ fileName: string; bytes: Uint8Array }> {
  const [{ triage, unit }, timeZone] = await Promise.all([loadUnit(runId, unitId), getTimeZone()])
  const part = await readPart(db(), { runId, unitId })
  const name = citedName(triage)
  const due = unit.dueAt && wallMinute(new Date(unit.dueAt), timeZone)
  const rows = formRows(await formsOf(db(), part), {
    title: { en: `Reply form: ${name.en}`, zh: `${name.zh}排查反馈表` },
    identity: writeFormIdentity(part),
    facts: present([
      [{ en: 'Unit', zh: '填报单位' }, unit.name],
      due ? [{ en: 'Due', zh: '反馈时限' }, due] : null,
    ]),
    guidance: await loadGuidance(unitPart(triage, unit)),
    language,
  })
  const { default: writeWorkbook } = await import('write-excel-file/node')
  const bytes = await writeWorkbook([
    {
      sheet: { en: 'Questions', zh: '问题' }[language],
      columns: WIDTHS.map((width) => ({ width })),
      data: rows.map(styled),
    },
    {
      sheet: { en: 'Hosts', zh: '主机' }[language],
      columns: HOST_HEADINGS.map(() => ({ width: 18 })),
      stickyRowsCount: 2,
      data: [
        [textCell(HOST_INSTRUCTIONS[language])],
        HOST_HEADINGS.map((heading) => headingCell(heading[language])),
        ...Array.from({ length: HOST_ROWS }, () => HOST_HEADINGS.map(() => textCell(''))),
      ],
    },
  ]).toBuffer()
  const stem = fileStem(triage.id, dayOf(triage.startedAt, timeZone))
  return { fileName: `vul_form_${stem}_${unit.name.replace(/[\\/:*?"<>|\s]+/g, '_')}.xlsx`, bytes }
}

function styled({ kind, cells: [label, answer, hint, key] }: FormRow) {
  const flowing = { wrap: true, alignVertical: 'center' as const }
  const faint = { ...textCell(key), textColor: '#AAAAAA', fontSize: 8 }
  if (kind === 'field') {
    const height = Math.max(heightOf(label, 30), heightOf(hint, 46), 24)
    return [
      { ...textCell(label), ...flowing, height },
      { ...textCell(answer), ...flowing, backgroundColor: '#FFFBE6', borderStyle: 'thin' as const },
      { ...textCell(hint), ...flowing, textColor: '#666666' },
      faint,
    ]
  }
  const cell = kind === 'note' ? textCell(label) : headingCell(label)
  return [{ ...cell, ...flowing, columnSpan: 3, height: heightOf(label, 118) }, null, null, faint]
}

/** In points. A spreadsheet does not fit a merged cell's row to its text. */
function heightOf(text: string, width: number): number {
  const columns = text.length + (text.match(/[^ -~]/g)?.length ?? 0)
  return 4 + 16 * Math.max(1, Math.ceil((columns * 1.15) / width))
}

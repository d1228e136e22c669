import type { JsonObject } from '@/lib/base/json'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import { readField } from '@/lib/workflow/answer'
import type { FormField } from '@/lib/workflow/form'
import { attempt, type Fault, NO_QUESTION } from './faults'
import { type AskedForm, cellFields, fieldKey, tableField } from './layout'
import type { FormCell } from './returned'
import { readCellValue } from './words'

export interface ReturnedAnswer extends AskedForm {
  /** Where its finding is. */
  cell: string
  /** `null` if all of it was left blank, or it has a fault. */
  values: JsonObject | null
  /** The keys of the findings that are `unknown` in `values` only because their cells are blank. */
  blankFindings: string[]
  faulty: boolean
}

export interface FlawCells {
  asked: AskedForm[]
  cells: Map<string, FormCell>
  hosts: HostInput[]
}

/** Each flaw's answers, with the checks of a typed one. `sheet` stands in for a cell whose row is gone. */
export function readFormAnswers(
  flaws: FlawCells[],
  sheet: string,
): { answers: ReturnedAnswer[]; faults: Fault[] }[] {
  return flaws.map((flaw) => {
    const { asked, cells, hosts } = flaw
    const [table, faults] = [tableField(asked), [] as Fault[]]
    const answers: ReturnedAnswer[] = []
    for (const each of asked) {
      const isRuledOut = answers.some(
        ({ form, values }) => form.topic === 'asset' && values?.finding === 'no',
      )
      answers.push(readOneAnswer(each, flaw, { table, sheet, isRuledOut }, faults))
    }
    const keys = new Set(
      asked.flatMap((each) => cellFields(each, table).map((field) => fieldKey(each.nodeId, field))),
    )
    for (const [key, { text, place }] of cells) {
      if (text.trim() && !keys.has(key)) faults.push({ cell: place, message: NO_QUESTION })
    }
    if (table === null && hosts.length > 0) {
      const message = { en: 'this workflow’s questions take no hosts', zh: '该工作流的问题不登记主机' }
      faults.push({ cell: sheet, message })
    }
    return { answers, faults }
  })
}

function readOneAnswer(
  each: AskedForm,
  { cells, hosts }: FlawCells,
  { table, sheet, isRuledOut }: { table: string | null; sheet: string; isRuledOut: boolean },
  faults: Fault[],
): ReturnedAnswer {
  const { nodeId, form } = each
  const before = faults.length
  const findings = form.fields.filter(({ type }) => type === 'finding')
  const findCell = (field: FormField | undefined): FormCell | undefined =>
    field && cells.get(fieldKey(nodeId, field))
  const cell = findCell(findings[0])?.place ?? sheet
  const [input, unread] = [{} as JsonObject, new Set<FormField>()]
  for (const field of cellFields(each, table)) {
    const { text = '', place = cell } = findCell(field) ?? {}
    const isRead = attempt(faults, place, field.label, () => {
      const value = readCellValue(form, field, text)
      if (value !== undefined) input[field.key] = value
    })
    if (!isRead) unread.add(field)
  }
  const listed = form.fields.find((field) => fieldKey(nodeId, field) === table)
  if (listed && hosts.length > 0) input[listed.key] = hosts
  const blankFindings = findings.map(({ key }) => key).filter((key) => input[key] === undefined)
  // A unit that is ruled out is not asked these, so a 否 all the way down needs no account of a search.
  const isMoot = isRuledOut && (form.topic === 'traces' || form.topic === 'compromise')
  const isFilled = Object.values(input).some((value) => !(isMoot && value === 'no'))
  const values: JsonObject = {}
  if (isFilled) {
    for (const key of blankFindings) input[key] = 'unknown'
    for (const field of form.fields.filter((candidate) => !unread.has(candidate))) {
      attempt(faults, findCell(field)?.place ?? cell, field.label, () => {
        const value = readField(form, field, input)
        if (value !== undefined) values[field.key] = value
      })
    }
  }
  const faulty = faults.length > before
  return { ...each, cell, blankFindings, faulty, values: isFilled && !faulty ? values : null }
}

import { answerQuestion } from '@/lib/engine/runs/answers'
import { getRun } from '@/lib/report/runs/get-run'
import { exportHostSheet, importHostSheet } from '@/lib/triage/cases/exchange'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'
import { importUnitForm } from '@/lib/triage/units/form-in'
import { exportUnitForm } from '@/lib/triage/units/form-out'
import { readSheets } from '@/test/workbooks'
import { ANALYST, drive } from './runs'
import { workbook } from './workbooks'

// The ways in which people put something on a triage's record.

export const NODES = {
  asset: 'ask_asset_check',
  exposure: 'ask_exposure',
  traces: 'ask_attack_traces',
  compromise: 'ask_compromise',
  remediation: 'ask_remediation',
}

/** Answers a part's question, or corrects it. Returns false if the part has not been asked it. */
export async function tell(runId, unitId, topic, values) {
  const question = (await getRun(runId)).questions.find(
    (each) => each.unitId === unitId && each.nodeId === NODES[topic] && !each.superseded,
  )
  if (!question) return false
  await (question.state === 'open' ? answerQuestion : correctAnswer)(ANALYST, question.id, values)
  await drive(runId)
  return true
}

/** `answers` is `{topic: {key: cell}}`. A host row is name, address, product, version, status, exposed. */
export async function fillForm(runId, unitId, answers, hostRows = []) {
  const [questions, hosts] = await readSheets((await exportUnitForm(runId, unitId, 'en')).bytes)
  for (const [topic, cells] of Object.entries(answers)) {
    for (const [key, value] of Object.entries(cells)) {
      questions.rows.find((row) => row[3] === `${NODES[topic]}/${key}`)[1] = value
    }
  }
  const bytes = workbook({ Questions: questions, Hosts: { rows: [...hosts.rows.slice(0, 2), ...hostRows] } })
  return { fileName: 'form.xlsx', bytes }
}

export async function returnForm(runId, unitId, answers, hostRows = [], options = {}) {
  return importUnitForm(ANALYST, runId, unitId, await fillForm(runId, unitId, answers, hostRows), options)
}

/** Exports the host sheet, sets `{host: {Heading: cell}}` in it, and imports it. */
export async function returnSheet(runId, changes) {
  const [sheet] = await readSheets((await exportHostSheet(runId, 'en')).bytes)
  const [, header, ...rows] = sheet.rows
  for (const row of rows) {
    for (const [heading, cell] of Object.entries(changes[row[header.indexOf('Host')]] ?? {})) {
      row[header.indexOf(heading)] = cell
    }
  }
  const bytes = workbook({ Hosts: { rows: sheet.rows.map((row) => Array.from(row, (cell) => cell ?? '')) } })
  return importHostSheet(ANALYST, runId, { fileName: 'hosts.xlsx', bytes }, { late: true })
}

import { answerQuestion } from '@/lib/engine/runs/answers'
import { getRun } from '@/lib/report/runs/get-run'
import { exportHostSheet, importHostSheet } from '@/lib/triage/cases/exchange'
import { exportUnitForm } from '@/lib/triage/forms/export-forms'
import { importUnitForm } from '@/lib/triage/forms/import-form'
import { correctAnswer } from '@/lib/triage/runs/correct-answer'
import { readSheets } from '@/test/workbooks'
import { fillReply } from './forms'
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
export async function fillForm(runId, unitId, { asset = {}, ...others }, hostRows = []) {
  const { finding: affected, ...lead } = asset
  const hosts = hostRows.map(([host, ip, product, version, status, exposure]) => ({
    host,
    ip,
    product,
    version,
    status,
    exposure,
  }))
  const reply = { affected, ...lead, ...others, mitigated: others.remediation?.mitigated, hosts }
  const { bytes } = await exportUnitForm(runId, unitId, 'en')
  return { fileName: 'form.xlsx', bytes: await fillReply(bytes, { flaws: { '1. ': reply } }) }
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

import type { Phrase } from '@/lib/base/language'
import { join, numbered, SEMICOLON, stop } from '@/lib/base/text'
import { db } from '@/lib/platform/db/client'
import type { EditionKind } from '@/lib/platform/db/generated/client'
import { fromJson } from '@/lib/platform/db/json'
import { type ComposedReport, composeReport } from '@/lib/report/compose'
import { paragraph } from '@/lib/report/compose/body'
import { composeFrame } from '@/lib/report/compose/frame'
import type { ReportModel } from '@/lib/report/document/model'
import { loadCase } from '@/lib/triage/cases/load-case'
import { readPrintedLevel } from '@/lib/triage/cases/printed-level'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { fileStem } from '@/lib/triage/rules/wording/name'
import { getLetterhead } from '@/lib/triage/settings'
import { changesBetween } from './changes'
import type { Basis, StoredEdition } from './edition'

const KIND_NAMES: Record<EditionKind, Phrase> = {
  initial: { en: 'Initial report', zh: '初报' },
  follow_up: { en: 'Follow-up report', zh: '续报' },
  final: { en: 'Final report', zh: '终报' },
}

export async function currentBasis(runId: string): Promise<Basis> {
  const [triage, letterhead, { workflowId: id, revision }] = await Promise.all([
    loadCase(runId),
    getLetterhead(),
    db().run.findUniqueOrThrow({ where: { id: runId }, select: { workflowId: true, revision: true } }),
  ])
  return { asOf: new Date().toISOString(), workflow: { id, revision }, triage, letterhead }
}

/** A draft follows the triage. From submission on, an edition keeps what it was submitted with. */
export async function basisOf({ basisJson, runId }: StoredEdition): Promise<Basis> {
  return fromJson<Basis>(basisJson) ?? currentBasis(runId)
}

/** Without a number, the edition is marked as a draft. */
export async function composeEdition(
  edition: StoredEdition,
  basis: Basis,
  issue: { serial: number; at: string } | null,
): Promise<ComposedReport> {
  const { language, kind, wording, sequence } = edition
  const { letterhead, asOf } = basis
  const triage = { ...basis.triage, report: { ...wording, serial: issue?.serial ?? null } }
  const report = composeReport({ triage, letterhead, language, asOf })
  // The findings are as of the cut-off time, and the paper is dated the day that it is issued.
  const dated = { triage, asOf: issue?.at ?? asOf, timeZone: letterhead.timeZone }
  const frame = composeFrame(dated, { letterhead, language, draft: report.draft })
  const mark = { en: ` (${KIND_NAMES[kind].en})`, zh: `（${KIND_NAMES[kind].zh}）` }[language]
  const title = frame.title.replace(/(（草稿）| \(Draft\))?$/, `${mark}$1`)
  const changes = await changesSinceLast(edition, basis)
  const body = report.model.body.toSpliced(1, 0, ...(changes ? [paragraph(language, changes, null)] : []))
  // Two editions of one day must not overwrite each other in a folder.
  const stem = fileStem(triage.id, dayOf(dated.asOf, dated.timeZone)) + (sequence > 1 ? `_${sequence}` : '')
  return { ...report, fileName: `vul_triage_${stem}.docx`, model: { ...report.model, ...frame, title, body } }
}

async function changesSinceLast(
  { runId, sequence }: StoredEdition,
  { triage }: Basis,
): Promise<Phrase | null> {
  const last = await db().edition.findUnique({
    where: { runId_sequence: { runId, sequence: sequence - 1 } },
    select: { kind: true, basisJson: true, modelJson: true },
  })
  if (!last?.basisJson || !last.modelJson) return null
  const model = fromJson<ReportModel>(last.modelJson)
  const { number } = model
  const { zh, en } = KIND_NAMES[last.kind]
  const since = { en: `since the ${en.toLowerCase()} (${number})`, zh: `与${zh}（${number}）相比` }
  const changes = changesBetween(fromJson<Basis>(last.basisJson).triage, triage, readPrintedLevel(model))
  const list = join(numbered(changes), SEMICOLON)
  return stop(
    changes.length > 0
      ? { en: `${since.en}: ${list.en}`, zh: `${since.zh}，有以下变化：${list.zh}` }
      : {
          en: `${since.en}, the findings and the counts of hosts have not changed`,
          zh: `${since.zh}，排查结论和主机数量没有变化`,
        },
  )
}

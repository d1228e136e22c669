import { createHash } from 'node:crypto'
import { lookupKey } from '@/lib/base/fields'
import type { Language } from '@/lib/base/language'
import { notFound } from '@/lib/base/not-found'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { lockRun, requireActive } from '@/lib/platform/db/lock-run'
import { inPool } from '@/lib/platform/pool/pool'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { type ComposedReport, nameReportFile } from '@/lib/report/compose/assemble'
import { composeReport } from '@/lib/report/compose/report'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { type ReportModel, reportModelSchema } from '@/lib/report/document/model'
import { findCase, loadCase, type StoredCase } from '@/lib/triage/cases/load-case'
import { storedReportFindings, summarizeFindings } from '@/lib/triage/cases/recorded-findings'
import { listParts } from '@/lib/triage/rules/units'
import { dayOf } from '@/lib/triage/rules/wording/dates'
import { getLetterhead } from '@/lib/triage/settings'
import { isOutdated, type WrittenFile } from './outdated'
import { checkReport, recordReportGates } from './report-gates'

/** With more hosts and units, composing would hold up other requests. */
const LONG_TABLE = 2_000

export interface ReportLink {
  id: string
  fileName: string
  url: string
  /** The findings have changed since the file was written. */
  outdated: boolean
}

/** A file that a run wrote. */
export interface RunReport extends ReportLink {
  /** Beside an outdated one: the report as things stand, in the same language. */
  current?: ReportLink
}

export interface ReportRow extends WrittenFile {
  fileName: string
  language: string
}

/** After a stored report's id, it names the report that now stands in for it. */
const CURRENT = '-current'

export interface ReportFile {
  fileName: string
  bytes: Uint8Array
}

const storedReportModel = jsonColumn('Report.modelJson', reportModelSchema)

function reportLink({ id, fileName }: { id: string; fileName: string }): ReportLink {
  return { id, fileName, url: `/api/v1/reports/${id}`, outdated: false }
}

export async function describeReport(row: ReportRow, triage: StoredCase | null): Promise<RunReport> {
  if (!triage || !(await isOutdated(row, triage))) return reportLink(row)
  const day = dayOf(triage.closedAt ?? new Date().toISOString(), await getTimeZone())
  const current = {
    id: row.id + CURRENT,
    fileName: nameReportFile(triage.id, day, triage),
    url: `/api/v1/runs/${row.runId}/report?lang=${row.language}`,
    outdated: false,
  }
  return { ...reportLink(row), outdated: true, current }
}

/** The report as the triage stands, or as it stood when its run ended. Nothing is stored. */
export async function composeCurrent(triage: StoredCase, language: Language): Promise<ComposedReport> {
  const asOf = triage.closedAt ?? new Date().toISOString()
  const letterhead = await getLetterhead()
  return composeAnywhere({ ...snapshotTriage(triage), letterhead, language, asOf, test: triage.test })
}

/** Composes a short report here, and a long one in the pool. */
export async function composeAnywhere(input: Parameters<typeof composeReport>[0]): Promise<ComposedReport> {
  const parts = input.items.flatMap(({ triage }) => (triage ? listParts(triage) : []))
  const rows = parts.reduce((sum, part) => sum + 1 + part.triage.hosts.length, 0)
  return rows > LONG_TABLE ? inPool('composeReport', [input]) : composeReport(input)
}

export async function renderCurrent(
  runId: string,
  language: Language,
): Promise<ReportFile & { model: ReportModel; triage: StoredCase }> {
  const triage = await loadCase(runId)
  const { model, fileName } = await composeCurrent(triage, language)
  return { fileName, model, triage, bytes: await inPool('writeDocx', [model]) }
}

/** Writes and stores a run's report. A repeat with the same key returns the first. */
export async function storeReport(
  runId: string,
  language: Language,
  idempotencyKey: string,
): Promise<ReportLink> {
  const { fileName, model, triage, bytes } = await renderCurrent(runId, language)
  // Recorded, not enforced: the file is a draft, and the gates stop it when it is to be issued.
  const gates = await checkReport(runId, { ...snapshotTriage(triage), model, bytes })
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  const select = { id: true, fileName: true }
  const link = await db().$transaction(async (tx) => {
    requireActive(await lockRun(tx, runId))
    const earlier = await tx.report.findUnique({ where: { idempotencyKey }, select })
    if (earlier) return reportLink(earlier)
    const { changedAt } = await tx.triage.findUniqueOrThrow({ where: { runId }, select: { changedAt: true } })
    if ((changedAt?.toISOString() ?? null) !== triage.changedAt) return null
    const modelJson = storedReportModel.write(model)
    const data = {
      runId,
      idempotencyKey,
      fileName,
      language,
      modelJson,
      findingsJson: storedReportFindings.write(summarizeFindings(triage)),
      sha256,
      bytes: new Uint8Array(bytes),
    }
    const report = await tx.report.create({ data, select })
    await recordReportGates(tx, ENGINE, runId, gates)
    await audit(tx, ENGINE, 'report.written', runId, { ...report, sha256 })
    return reportLink(report)
  })
  // An answer came in while the file was being written.
  return link ?? storeReport(runId, language, idempotencyKey)
}

/** A stored file's bytes never change. Once it is out of date, its name says so. */
export async function getReportFile(id: string): Promise<ReportFile> {
  const storedId = id.endsWith(CURRENT) ? id.slice(0, -CURRENT.length) : id
  const report = await db().report.findUnique({
    where: { id: lookupKey(storedId) },
    omit: { modelJson: true },
  })
  if (!report) {
    throw notFound('report-not-found', { en: 'report', zh: '报告' }, id)
  }
  const { runId, language, fileName, bytes, createdAt } = report
  if (storedId !== id) return renderCurrent(runId, language as Language)
  const triage = await findCase(runId)
  const outdated = triage && (await isOutdated({ ...report, createdAt: createdAt.toISOString() }, triage))
  return { fileName: outdated ? `OUTDATED_${fileName}` : fileName, bytes }
}

/** The newest stored report of a run in one language, for a preview of exactly what was written. */
export async function findStoredReport(
  runId: string,
  language: Language,
): Promise<(Omit<ReportLink, 'outdated'> & WrittenFile & { model: ReportModel }) | null> {
  const report = await db().report.findFirst({
    where: { runId, language },
    orderBy: { id: 'desc' },
    omit: { bytes: true },
  })
  return (
    report && {
      ...reportLink(report),
      runId,
      findingsJson: report.findingsJson,
      model: storedReportModel.read(report.modelJson),
      createdAt: report.createdAt.toISOString(),
    }
  )
}

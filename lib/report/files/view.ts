import { jsonEqual } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import type { Placeholder } from '@/lib/report/compose/assemble'
import type { ReportModel } from '@/lib/report/document/model'
import type { StoredCase } from '@/lib/triage/cases/load-case'
import { isOutdated } from './outdated'
import { composeCurrent, findStoredReport } from './reports'

export interface ReportView {
  model: ReportModel
  url: string
  /** The run is still open. */
  interim: boolean
  /** What keeps it a draft. */
  lacks: { placeholders: Placeholder[]; confirmation: boolean } | null
  /** The file that the run stored, when this is another: the findings are `outdated`, or the letterhead has changed. */
  stored: { url: string; outdated: boolean } | null
}

/**
 * The report to preview. A stored file never changes; but its letterhead is often filled in only
 * after the first draft has been seen, so an ended triage is also offered under the current one.
 */
export async function viewReport(runId: string, triage: StoredCase, language: Language): Promise<ReportView> {
  const [current, stored] = await Promise.all([
    composeCurrent(triage, language),
    findStoredReport(runId, language),
  ])
  // A workflow may go on after its report, so the run need not have ended for the file to be out of date.
  const outdated = stored !== null && (await isOutdated(stored, triage))
  const same = stored !== null && !outdated && jsonEqual(frameOf(stored.model), frameOf(current.model))
  return {
    model: same ? stored.model : current.model,
    url: same ? stored.url : `/api/v1/runs/${runId}/report?lang=${language}`,
    interim: triage.closedAt === null,
    lacks: current.draft
      ? { placeholders: current.placeholders, confirmation: triage.report === null }
      : null,
    stored: stored && !same ? { url: stored.url, outdated } : null,
  }
}

/** The parts that come from the letterhead. */
function frameOf({ fonts, mark, number, signer, title, signature, remark, imprint }: ReportModel): unknown {
  return [fonts, mark, number, signer, title, signature, remark, imprint.copies, imprint.printedBy]
}

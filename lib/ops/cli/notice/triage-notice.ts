import path from 'node:path'
import { AppError } from '@/lib/base/errors'
import { isObject } from '@/lib/base/json'
import { getPublished } from '@/lib/engine/library/workflows'
import { cancelRun } from '@/lib/engine/runs/end-run'
import { canonicalId, readSubject } from '@/lib/evidence/model/ids'
import type { ReadNotice } from '@/lib/evidence/notices/read-notice'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { renderNoticeReport } from '@/lib/report/combined/report'
import type { Run } from '@/lib/report/runs/get-run'
import { VULN_TRIAGE } from '@/lib/triage/cases/built-in'
import { labelOf } from '@/lib/triage/notices/confirmation'
import { addNotice } from '@/lib/triage/notices/notices'
import { startNotice } from '@/lib/triage/notices/start-notice'
import { LEVELS } from '@/lib/triage/rules/verdict/assess'
import { checkAnswerKeys } from '../answers/carry-through'
import { printProgress, printResult } from '../output'
import { saveReport, saveReports } from '../report-folder'
import { describeRun, inSession, type Request, reportLines } from '../triage-session'
import { answersByFlaw, describePlan, planOf } from './plan'

export interface NoticeFile {
  file: string
  bytes: Uint8Array
  read: ReadNotice
}

const STATUSES = ['not_affected', 'fixed', 'under_investigation', 'affected']

export async function triageNotice({ file, bytes, read }: NoticeFile, request: Request): Promise<void> {
  const { options, corrections } = request
  const { ask_vulnerability: choice, ...given } = request.answers
  const chosen = options.id ?? (isObject(choice) && typeof choice.id === 'string' ? choice.id : undefined)
  const plan = planOf(
    read.reading,
    corrections ?? {},
    chosen && /^(CVE|XVE|CNN?VD|GHSA)/i.test(chosen) ? canonicalId(chosen) : chosen,
  )
  printProgress([`Read ${file}:`, ...describePlan(plan, read.reading)].join('\n'))
  const wanted = plan.flaws.filter(({ start }) => start)
  if (wanted.length === 0)
    throw new AppError(
      'no-vulnerability',
      `No vulnerability was recognised in ${file}. Give its id or its name instead of the file.`,
    )
  const { answers, withheld } = answersByFlaw(given, plan.flaws)
  const text = wanted.length === 1 && namesOnly(read.text, wanted[0]?.ids[0]) ? read.text : undefined

  await inSession(request, async ({ prepareAssets, finish }) => {
    const { definition } = await getPublished(VULN_TRIAGE)
    for (const each of [...answers, Object.fromEntries(withheld.map((key) => [key, null]))])
      checkAnswerKeys(each, definition, options.answers ?? '')
    if (withheld.length > 0) {
      printProgress(
        `Warning: ${withheld.join(', ')} did not say which of the ${wanted.length} vulnerabilities is meant, and was not used. Put answers under an id, a name or a number: {"${labelOf(wanted[0] ?? { ids: [], name: '' })}": {"${withheld[0]}": …}}.`,
      )
    }
    const inventoryIds = await prepareAssets()
    const { id } = await addNotice(COMMAND_LINE, { fileName: path.basename(file), bytes }, read)
    const { runIds } = await startNotice(
      COMMAND_LINE,
      id,
      { ...plan, inventoryIds, lang: options.lang },
      text,
    )
    const runs: Run[] = []
    for (const [index, flaw] of plan.flaws.entries()) {
      const [runId, own = {}] = [runIds[index], answers[index]]
      if (!runId) continue
      if (wanted.length > 1)
        printProgress(
          `Triage of ${labelOf(flaw)}, with ${Object.keys(own).join(', ') || 'no answers from a file'}:`,
        )
      const run = await finish(runId, own).catch(async (error: unknown) => {
        // As with one triage, a refused answer leaves nothing waiting.
        await Promise.allSettled(
          runIds.slice(index + 1).map((later) => later && cancelRun(COMMAND_LINE, later)),
        )
        throw error
      })
      runs.push(run)
    }
    await printRuns(id, runs, request)
  })
}

function namesOnly(text: string, id: string | undefined): boolean {
  return id !== undefined && text.includes(id) && readSubject(text).ids.length === 1
}

async function printRuns(noticeId: string, runs: Run[], { options: { out, lang } }: Request): Promise<void> {
  const [worst, ...others] = runs.toSorted((a, b) => badness(b) - badness(a))
  if (!worst) return
  if (others.length === 0) {
    const files = await saveReports(worst.reports, out)
    return printResult(
      { ...worst, noticeId, files },
      [describeRun(worst), ...reportLines(worst, files)].join('\n'),
    )
  }
  const declined = runs.every(({ status, reports }) => status === 'succeeded' && reports.length === 0)
  const combinedReport = declined ? null : await saveReport(await renderNoticeReport(noticeId, lang), out)
  const last = combinedReport ? `Report: ${combinedReport}` : 'No report was wanted.'
  printResult(
    { ...worst, noticeId, otherRuns: others, combinedReport, files: combinedReport ? [combinedReport] : [] },
    [...runs.map(describeNamed), last].join('\n'),
  )
}

/** A local id says nothing, so the name that the run was started with goes before it. */
function describeNamed(run: Run): string {
  return run.input.text === run.vulnerabilityId ? describeRun(run) : `${run.input.text}, ${describeRun(run)}`
}

/** A run that did not succeed is the worst, so that a script which reads one Run cannot miss it. */
function badness({ status, verdict }: Run): number {
  if (status !== 'succeeded' || !verdict) return 1000
  return (
    Number(verdict.incident) * 100 + LEVELS.indexOf(verdict.level) * 10 + STATUSES.indexOf(verdict.status)
  )
}

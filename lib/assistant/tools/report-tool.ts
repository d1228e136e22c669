import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { LANGUAGES, type Language } from '@/lib/base/language'
import { assessFlaw, assessFlaws, summarizeFlaw } from '@/lib/report/compose/flaws'
import { changesAcross } from '@/lib/report/editions/changes'
import { listReported } from '@/lib/report/editions/compose'
import { getEdition, type StoredEdition } from '@/lib/report/editions/edition'
import { listEditions } from '@/lib/report/editions/list'
import { loadSubject } from '@/lib/report/editions/owner'
import { composeCurrent, findStoredReport } from '@/lib/report/files/reports'
import { viewReport } from '@/lib/report/files/view'
import { getRun } from '@/lib/report/runs/get-run'
import { loadCase } from '@/lib/triage/cases/load-case'
import { listFlags } from '@/lib/triage/watch/flags'
import { type AgentTool, defineAgentTool } from './agent-tool'
import { explained } from './run-tools'

type Issued = StoredEdition & { number: string | null }

export const REPORT_TOOL: AgentTool = defineAgentTool({
  name: 'report.produce',
  description:
    'Gives the link to a triage’s report as a DOCX: the last issued edition, if there is one. This is the only way to deliver a report: never write one yourself.',
  role: 'viewer',
  readOnly: true,
  args: z.object({
    runId: z.string(),
    lang: z.enum(LANGUAGES).nullish().describe('By default that of the issued edition, or else Chinese.'),
    current: z.boolean().nullish().describe('The triage as it stands, even if an edition is issued.'),
  }),
  async run({ runId, lang, current }, { origin = '' }) {
    const issued = await lastIssued(runId)
    const report =
      issued && !current && (lang ?? issued.language) === issued.language
        ? await issuedReport(issued, origin)
        : await workingCopy(runId, lang ?? issued?.language ?? 'zh', issued, origin)
    const [flag] = await listFlags({ runId })
    return { ...report, ...(flag && { newsToPassOn: flag.lines.map(({ en }) => en) }) }
  },
})

async function lastIssued(runId: string): Promise<Issued | null> {
  // An empty id would be no filter.
  const [last] = runId ? (await listEditions({ runId, state: 'issued' })).items : []
  return last ? { ...(await getEdition(last.id)), number: last.number } : null
}

/** With the verdict that the file holds, which need not be today's, unless new rules have overturned it. */
async function issuedReport(edition: Issued, origin: string): Promise<JsonObject> {
  const { id, fileName, number } = edition
  const [reported, { items: today }] = [listReported(edition), await loadSubject(edition)]
  const isOverturned = reported.some(
    (item) => item.recorded && item.recorded.level !== assessFlaw(item).level,
  )
  const changedSince = changesAcross(reported, today).map(({ en }) => en)
  const flaws = (isOverturned ? today : reported).map(summarizeFlaw)
  const verdict = (flaws.length === 1 && flaws[0]?.verdict) || assessFlaws(flaws)
  return {
    ...{ fileName, number, changedSince },
    url: `${origin}/api/v1/editions/${id}/file`,
    note:
      changedSince.length > 0
        ? 'This is the issued report, and the triage has changed since. Tell the person. "current" gives it as it stands.'
        : 'This is the issued report.',
    verdict: explained(verdict),
  }
}

async function workingCopy(
  runId: string,
  language: Language,
  issued: Issued | null,
  origin: string,
): Promise<JsonObject> {
  const { finishedAt, verdict } = await getRun(runId)
  const triage = await loadCase(runId)
  // As on the run's page: a corrected answer or a new letterhead outdates the file that the run stored.
  const storedHolds = finishedAt && (await viewReport(runId, triage, language)).stored === null
  const stored = storedHolds ? await findStoredReport(runId, language) : null
  const { fileName } = stored ?? (await composeCurrent(triage, language))
  const notes = [
    issued && `This is a working copy, not the issued report, which is ${issued.number}.`,
    !finishedAt && 'The triage has not ended. The file shows it as it stands when it is fetched.',
  ].filter(Boolean)
  return {
    fileName,
    url: origin + (stored?.url ?? `/api/v1/runs/${runId}/report?lang=${language}`),
    ...(notes.length > 0 && { note: notes.join(' ') }),
    verdict: verdict && explained(verdict),
  }
}

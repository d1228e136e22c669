import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { LANGUAGES, type Language } from '@/lib/base/language'
import { changesBetween } from '@/lib/report/editions/changes'
import { loadBasis } from '@/lib/report/editions/compose'
import { getEdition, type StoredEdition, storedEdition } from '@/lib/report/editions/edition'
import { listEditions } from '@/lib/report/editions/list'
import { composeCurrent, findStoredReport } from '@/lib/report/files/reports'
import { viewReport } from '@/lib/report/files/view'
import { getRun } from '@/lib/report/runs/get-run'
import { loadCase } from '@/lib/triage/cases/load-case'
import { assess } from '@/lib/triage/rules/verdict/assess'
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
  const { id, runId, fileName, number } = edition
  const { triage } = await loadBasis(edition)
  const today = await loadCase(runId)
  const printed = storedEdition.findings.read(edition.findingsJson)
  const { verdict } = assess(triage)
  const isOverturned = printed !== null && printed.level !== verdict.level
  const changedSince = changesBetween(triage, today, printed).map(({ en }) => en)
  return {
    ...{ fileName, number, changedSince },
    url: `${origin}/api/v1/editions/${id}/file`,
    note:
      changedSince.length > 0
        ? 'This is the issued report, and the triage has changed since. Tell the person. "current" gives it as it stands.'
        : 'This is the issued report.',
    verdict: explained(isOverturned ? assess(today).verdict : verdict),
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

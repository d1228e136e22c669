import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import { LANGUAGES } from '@/lib/base/language'
import { waitForRun } from '@/lib/engine/runs/read/progress'
import type { RunQuestion } from '@/lib/engine/runs/read/read-run'
import { runFor } from '@/lib/engine/runs/read/veil'
import { startTestRun, tryNode } from '@/lib/engine/runs/trials'
import { getRun } from '@/lib/report/runs/get-run'
import type { Verdict } from '@/lib/triage/rules/verdict/assess'
import { startTriage } from '@/lib/triage/runs/start-triage'
import { type AgentContext, type AgentTool, defineAgentTool, keyOfCall } from './agent-tool'
import { bounded } from './compact'

/** Under the minute after which MCP clients commonly give up. */
const WAIT_SECONDS = 30
const lang = z.enum(LANGUAGES).nullish().describe('The report’s language. Chinese by default.')

export function explained(verdict: Verdict): Verdict & { meaning?: string } {
  const doubts = [
    verdict.status === 'under_investigation' && 'It is not known whether anything is affected.',
    verdict.unconfirmed.length > 0 &&
      'The questions in "unconfirmed" are unanswered or unknown, which is not "no".',
    verdict.level !== verdict.bestCase && '"level" is provisional, and counts each unknown at its worst.',
  ].filter(Boolean)
  return { ...verdict, ...(doubts.length > 0 && { meaning: doubts.join(' ') }) }
}

function briefQuestion({ id, runId, nodeId, form, assignee }: RunQuestion, origin: string): JsonObject {
  const fields = form.fields.map(({ key, type }) => `${key}: ${type}`)
  return { id, nodeId, prompt: form.prompt.en, fields, assignee, url: `${origin}/runs/${runId}#${id}` }
}

async function briefRun(id: string, { actor, signal, origin = '' }: AgentContext): Promise<JsonObject> {
  const settled = await waitForRun(id, WAIT_SECONDS, signal)
  const { workflowId, status, test, vulnerabilityId, verdict, error, warnings, ...run } = await runFor(
    actor,
    await getRun(id),
  )
  const open = run.questions.filter(({ state }) => state === 'open')
  return {
    ...{ id, url: `${origin}/runs/${id}`, workflowId, status, test, vulnerabilityId, error, warnings },
    ...(!settled && { note: 'The run is still going. Read it again later.' }),
    ...(open.length > 0 && { note: 'Only a person can answer. Pass on each open question with its link.' }),
    verdict: verdict ? explained(verdict) : 'none: this run has no triage, or has not opened it yet',
    openQuestions: open.map((question) => briefQuestion(question, origin)),
    settledQuestions: bounded(
      run.questions
        .filter(({ state }) => state !== 'open')
        .map(({ nodeId, state, values, by }) => ({ nodeId, state, by, values: bounded(values, 1_000) })),
    ),
    steps: bounded(run.steps.map((step) => `${step.nodeId}: ${step.status}`).join(', ')),
    output: bounded(run.output),
    reports: run.reports.map((report) => {
      const { fileName, url } = report.current ?? report
      return { fileName, url: origin + url }
    }),
    ...(run.reports.length > 0 && {
      aboutReports: 'These are working copies, not issued editions. Deliver a report with report.produce.',
    }),
  }
}

export const RUN_TOOLS: AgentTool[] = [
  defineAgentTool({
    name: 'workflow.test',
    description:
      'Starts a test run of the stored draft, or with nodeId runs that node alone. Requests, tools and code really run.',
    role: 'editor',
    readOnly: false,
    destructive: true,
    openWorld: true,
    args: z.object({
      workflowId: z.string(),
      input: z.record(z.string(), z.unknown()).nullish(),
      nodeId: z.string().nullish(),
      subject: z.string().nullish().describe('A vulnerability id, for a lone node that needs a triage.'),
    }),
    async run(request, context) {
      if (!request.nodeId) return briefRun(await startTestRun(context.actor, request), context)
      const { output, error, next, log, form } = await tryNode(context.actor, request)
      const status = error ? 'failed' : 'succeeded'
      return { status, output: bounded(output), error, next, log: bounded(log), wouldAsk: form?.prompt.en }
    },
  }),
  defineAgentTool({
    name: 'triage.start',
    description:
      'Starts a triage of one vulnerability, and gives the run with the questions that people must answer.',
    role: 'analyst',
    readOnly: false,
    openWorld: true,
    args: z.object({
      text: z.string().describe('The vulnerability’s id, or the name of a flaw that has none.'),
      inventoryIds: z
        .array(z.string())
        .nullish()
        .describe('From inventory.list. Without any, no host is matched.'),
      notice: z
        .strictObject({
          issuer: z.string(),
          title: z.string(),
          number: z.string(),
          deadline: z.string().describe('As 2026-04-24T17:00.'),
        })
        .partial()
        .nullish()
        .describe('The notice behind the triage, in its own words. Leave out what it does not say.'),
      lang,
    }),
    async run({ text, inventoryIds, notice, lang: language }, context) {
      // The notice's rating is not taken: it feeds the verdict, which a model must not sway.
      const input = {
        text,
        ...(notice && { notice }),
        ...(inventoryIds && { inventoryIds }),
        ...(language && { lang: language }),
      }
      return briefRun(await startTriage(context.actor, input, keyOfCall(context, input)), context)
    },
  }),
  defineAgentTool({
    name: 'run.read',
    description:
      'Gives a run’s status, verdict, answers, and open questions with the links at which people answer them.',
    role: 'viewer',
    readOnly: true,
    args: z.object({ runId: z.string() }),
    run: ({ runId }, context) => briefRun(runId, context),
  }),
]

import { jsonBody } from '@/app/api/_shared/body'
import { readQuery } from '@/app/api/_shared/query'
import { BODIES, QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { parseWith } from '@/lib/base/parse-with'
import { startRun } from '@/lib/engine/runs/start-run'
import { listRuns } from '@/lib/triage/runs/list-runs'

export const GET = route<object>(({ actor, query }) => {
  const { page, ...filter } = readQuery(query, QUERIES.runs)
  return listRuns(page, filter, actor)
})

export const POST = route<object>(async (call) => {
  const { workflowId, input } = parseWith(BODIES.run, await jsonBody(call.request))
  return runReply(call, () => startRun(call.actor, workflowId, input ?? {}))
})

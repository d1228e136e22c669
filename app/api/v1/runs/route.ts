import { z } from 'zod'
import { jsonBody } from '@/app/api/_shared/body'
import { pageNumber, readQuery } from '@/app/api/_shared/query'
import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { plainLine } from '@/lib/base/fields'
import { parseWith } from '@/lib/base/parse-with'
import { RunStatus } from '@/lib/db/generated/client'
import { listRuns } from '@/lib/runs/list-runs'
import { startRun } from '@/lib/runs/start-run'

const bodySchema = z.object({ workflowId: plainLine, input: z.record(z.string(), z.unknown()).nullish() })

export const GET = route<object>(({ query }) => {
  const { page, ...filter } = readQuery(query, {
    search: z.string().optional(),
    status: z.enum(RunStatus).optional(),
    workflowId: z.string().optional(),
    triggerId: z.string().optional(),
    page: pageNumber,
  })
  return listRuns(page, filter)
})

export const POST = route<object>(async (call) => {
  const { workflowId, input } = parseWith(bodySchema, await jsonBody(call.request))
  return runReply(call, () => startRun(call.actor, workflowId, input ?? {}))
})

import { objectBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { runReply } from '@/app/api/_shared/run-reply'
import { startTestRun } from '@/lib/engine/runs/trials'

export const POST = route(async (call) => {
  const body = await objectBody(call.request)
  return runReply(call, () => startTestRun(call.actor, { ...body, workflowId: call.params.id }))
})

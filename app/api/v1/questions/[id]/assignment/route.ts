import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { assignQuestion } from '@/lib/triage/inbox/assign'
import { getThread } from '@/lib/triage/inbox/threads'

export const POST = route(async ({ actor, params, request }) => {
  await assignQuestion(actor, params.id, await jsonBody(request))
  return getThread(actor, params.id)
})

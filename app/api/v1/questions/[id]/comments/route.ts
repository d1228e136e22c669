import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { addComment } from '@/lib/triage/inbox/comments'
import { getThread } from '@/lib/triage/inbox/threads'

export const GET = route(({ actor, params }) => getThread(actor, params.id))

export const POST = route(async ({ actor, params, request }) => {
  await addComment(actor, params.id, await jsonBody(request))
  return getThread(actor, params.id)
})

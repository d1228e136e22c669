import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { createTrigger } from '@/lib/triggers/manage'
import { listTriggers } from '@/lib/triggers/view'

export const GET = route(async ({ params }) => ({ triggers: await listTriggers(params.id) }))

export const POST = route(async ({ actor, params, request }) =>
  createTrigger(actor, params.id, await jsonBody(request)),
)

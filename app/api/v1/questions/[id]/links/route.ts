import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { createLink } from '@/lib/triage/inbox/links'

export const POST = route(async ({ actor, params, request }) =>
  createLink(actor, params.id, await jsonBody(request)),
)

import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { remindUnits } from '@/lib/triage/inbox/remind'

export const POST = route(async ({ actor, params, request }) =>
  remindUnits(actor, params.id, await jsonBody(request, {})),
)

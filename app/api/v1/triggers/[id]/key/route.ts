import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { replaceKey } from '@/lib/engine/triggers/manage'

export const POST = route(async ({ actor, params, request }) =>
  replaceKey(actor, params.id, await jsonBody(request, {})),
)

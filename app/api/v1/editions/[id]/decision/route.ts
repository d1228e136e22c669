import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { decideEdition } from '@/lib/report/editions/review'
import { viewEdition } from '@/lib/report/editions/view'

export const POST = route(async ({ actor, params, request }) => {
  await decideEdition(actor, params.id, await jsonBody(request))
  return viewEdition(params.id)
})

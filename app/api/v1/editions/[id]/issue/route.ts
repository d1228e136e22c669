import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { issueEdition } from '@/lib/report/editions/issue'
import { viewEdition } from '@/lib/report/editions/view'

export const POST = route(async ({ actor, params, request }) => {
  await issueEdition(actor, params.id, await jsonBody(request))
  return viewEdition(params.id)
})

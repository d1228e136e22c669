import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { writeEdition } from '@/lib/report/editions/draft'
import { viewEdition } from '@/lib/report/editions/view'

export const GET = route(({ params }) => viewEdition(params.id))

export const PUT = route(async ({ actor, params, request }) => {
  await writeEdition(actor, params.id, await jsonBody(request))
  return viewEdition(params.id)
})

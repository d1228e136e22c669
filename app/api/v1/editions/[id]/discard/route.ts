import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { discardEdition } from '@/lib/report/editions/draft'

export const POST = route(async ({ actor, params, request }) => ({
  runId: await discardEdition(actor, params.id, await jsonBody(request)),
}))

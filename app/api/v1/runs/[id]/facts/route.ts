import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { setFacts } from '@/lib/cases/change-case'
import { getRun } from '@/lib/runs/get-run'

export const PUT = route(async ({ actor, params, request }) => {
  await setFacts(actor, params.id, await jsonBody(request))
  return getRun(params.id)
})

import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { getRun } from '@/lib/engine/runs/get-run'
import { runFor } from '@/lib/engine/runs/shown'
import { setFacts } from '@/lib/triage/cases/change-case'

export const PUT = route(async ({ actor, params, request }) => {
  await setFacts(actor, params.id, await jsonBody(request))
  return runFor(actor, await getRun(params.id))
})

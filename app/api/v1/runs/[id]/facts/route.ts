import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { runFor } from '@/lib/engine/runs/read/veil'
import { getRun } from '@/lib/report/runs/get-run'
import { setFacts } from '@/lib/triage/cases/change-case'

export const PUT = route(async ({ actor, params, request }) => {
  await setFacts(actor, params.id, await jsonBody(request))
  return runFor(actor, await getRun(params.id))
})

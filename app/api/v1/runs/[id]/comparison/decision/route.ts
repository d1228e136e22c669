import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { decideProposals } from '@/lib/triage/cases/compare'
import { loadCase } from '@/lib/triage/cases/load-case'

export const POST = route(async ({ actor, params, request }) => {
  await decideProposals(actor, params.id, await jsonBody(request))
  return { version: (await loadCase(params.id)).hostsVersion }
})

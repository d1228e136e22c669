import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { publishWorkflow } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'

export const POST = route(async ({ actor, params, request }) => {
  const body = parseWith(BODIES.publish, await jsonBody(request, {}))
  return publishWorkflow(actor, params.id, body?.revision ?? undefined, await currentSetup())
})

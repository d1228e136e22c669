import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { duplicateWorkflow } from '@/lib/engine/library/manage'
import { currentSetup } from '@/lib/engine/tools/setup'

export const POST = route(async ({ actor, params, request }) => {
  const { name } = parseWith(BODIES.duplicate, await jsonBody(request, {}))
  return duplicateWorkflow(actor, params.id, name, await currentSetup())
})

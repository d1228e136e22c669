import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { editWorkflow } from '@/lib/engine/library/edit-workflow'
import { currentSetup } from '@/lib/engine/tools/setup'

export const POST = route(async ({ actor, params, request }) =>
  editWorkflow(actor, params.id, await jsonBody(request), await currentSetup()),
)

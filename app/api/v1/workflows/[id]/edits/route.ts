import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { editWorkflow } from '@/lib/library/edit-workflow'
import { currentSetup } from '@/lib/tools/setup'

export const POST = route(async ({ actor, params, request }) =>
  editWorkflow(actor, params.id, await jsonBody(request), await currentSetup()),
)

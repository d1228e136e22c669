import { route } from '@/app/api/_shared/route'
import { revisionFor } from '@/lib/engine/library/fixed-input'
import { getWorkflow } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'

export const GET = route(async ({ actor, params }) =>
  revisionFor(actor, await getWorkflow(params.id, await currentSetup())),
)

import { objectBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { tryNode } from '@/lib/engine/runs/trials'

export const POST = route(async ({ actor, params, request }) =>
  tryNode(actor, { ...(await objectBody(request)), workflowId: params.id }),
)

import { objectBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { tryTool } from '@/lib/engine/runs/trials'

export const POST = route<{ name: string }>(async ({ actor, params, request }) =>
  tryTool(actor, { ...(await objectBody(request)), name: params.name }),
)

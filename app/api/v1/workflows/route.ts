import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { createWorkflow } from '@/lib/library/workflows'

export const POST = route<object>(async ({ actor, request }) =>
  createWorkflow(actor, await jsonBody(request)),
)

import { z } from 'zod'
import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { publishWorkflow } from '@/lib/library/workflows'
import { currentSetup } from '@/lib/tools/setup'

const bodySchema = z.object({ revision: z.int().nullish() }).nullable()

export const POST = route(async ({ actor, params, request }) => {
  const body = parseWith(bodySchema, await jsonBody(request, {}))
  return publishWorkflow(actor, params.id, body?.revision ?? undefined, await currentSetup())
})

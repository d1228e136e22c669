import { z } from 'zod'
import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { duplicateWorkflow } from '@/lib/library/manage'
import { currentSetup } from '@/lib/tools/setup'

const bodySchema = z.object({ name: z.string().nullish() })

export const POST = route(async ({ actor, params, request }) => {
  const { name } = parseWith(bodySchema, await jsonBody(request, {}))
  return duplicateWorkflow(actor, params.id, name, await currentSetup())
})

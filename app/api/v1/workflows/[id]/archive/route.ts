import { z } from 'zod'
import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { setArchived } from '@/lib/library/manage'

const bodySchema = z.strictObject({ archived: z.boolean().default(true) })

export const POST = route(async ({ actor, params, request }) => {
  const { archived } = parseWith(bodySchema, await jsonBody(request, {}))
  await setArchived(actor, params.id, archived)
  return { id: params.id, archived }
})

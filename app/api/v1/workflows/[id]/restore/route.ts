import { z } from 'zod'
import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { restoreRevision } from '@/lib/library/history'

const bodySchema = z.object({ revision: z.int(), baseRevision: z.int() })

export const POST = route(async ({ actor, params, request }) => {
  const { revision, baseRevision } = parseWith(bodySchema, await jsonBody(request))
  return restoreRevision(actor, params.id, revision, baseRevision)
})

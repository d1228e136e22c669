import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { restoreRevision } from '@/lib/engine/library/history'

export const POST = route(async ({ actor, params, request }) => {
  const { revision, baseRevision } = parseWith(BODIES.restore, await jsonBody(request))
  return restoreRevision(actor, params.id, revision, baseRevision)
})

import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { setArchived } from '@/lib/engine/library/manage'

export const POST = route(async ({ actor, params, request }) => {
  const { archived } = parseWith(BODIES.archive, await jsonBody(request, {}))
  await setArchived(actor, params.id, archived)
  return { id: params.id, archived }
})

import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { compareInventories } from '@/lib/triage/cases/compare'
import { loadCase } from '@/lib/triage/cases/load-case'

export const GET = route(async ({ params }) => ({ comparison: (await loadCase(params.id)).comparison }))

export const POST = route(async ({ actor, params, request }) => {
  const { inventoryIds } = parseWith(BODIES.comparison, await jsonBody(request))
  await compareInventories(actor, params.id, inventoryIds)
  return { comparison: (await loadCase(params.id)).comparison }
})

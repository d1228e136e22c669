import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { getBoard } from '@/lib/triage/units/board'
import { setUnitDue } from '@/lib/triage/units/send'

export const PUT = route<{ id: string; unitId: string }>(async ({ actor, params, request }) => {
  await setUnitDue(actor, params.id, params.unitId, await jsonBody(request))
  return getBoard(params.id)
})

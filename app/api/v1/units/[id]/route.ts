import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { deleteUnit, updateUnit } from '@/lib/triage/units/units'

export const PUT = route(async ({ actor, params, request }) =>
  updateUnit(actor, params.id, await jsonBody(request)),
)

export const DELETE = route(async ({ actor, params }) => {
  await deleteUnit(actor, params.id)
  return { deleted: true }
})

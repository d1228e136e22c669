import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { triggerFor } from '@/lib/engine/library/fixed-input'
import { changeTrigger, deleteTrigger } from '@/lib/engine/triggers/manage'
import { getTrigger } from '@/lib/engine/triggers/view'

export const GET = route(async ({ actor, params }) => triggerFor(actor, await getTrigger(params.id)))

export const PATCH = route(async ({ actor, params, request }) =>
  changeTrigger(actor, params.id, await jsonBody(request)),
)

export const DELETE = route(async ({ actor, params }) => {
  await deleteTrigger(actor, params.id)
  return { id: params.id, deleted: true }
})

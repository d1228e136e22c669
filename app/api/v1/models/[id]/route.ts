import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { changeModel, deleteModel, getModel } from '@/lib/platform/models/manage'

export const GET = route(({ actor, params }) => getModel(actor, params.id))

export const PATCH = route(async ({ actor, params, request }) =>
  changeModel(actor, params.id, await jsonBody(request)),
)

export const DELETE = route(async ({ actor, params: { id } }) => {
  await deleteModel(actor, id)
  return { id, deleted: true }
})

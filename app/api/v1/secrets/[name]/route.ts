import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { deleteSecret, setSecret } from '@/lib/platform/secrets/secrets'

export const PUT = route<{ name: string }>(async ({ actor, params, request }) =>
  setSecret(actor, params.name, await jsonBody(request)),
)

export const DELETE = route<{ name: string }>(async ({ actor, params }) => {
  await deleteSecret(actor, params.name)
  return { name: params.name, deleted: true }
})

import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { triggerFor } from '@/lib/engine/library/fixed-input'
import { createTrigger } from '@/lib/engine/triggers/manage'
import { listTriggers } from '@/lib/engine/triggers/view'

export const GET = route(async ({ actor, params }) => ({
  triggers: (await listTriggers(params.id)).map((trigger) => triggerFor(actor, trigger)),
}))

export const POST = route(async ({ actor, params, request }) =>
  createTrigger(actor, params.id, await jsonBody(request)),
)

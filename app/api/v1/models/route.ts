import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { addModel, listModels } from '@/lib/platform/models/manage'

export const GET = route<object>(async ({ actor }) => ({ models: await listModels(actor) }))

export const POST = route<object>(async ({ actor, request }) => addModel(actor, await jsonBody(request)))

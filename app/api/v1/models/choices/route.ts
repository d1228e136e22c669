import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { chooseModels } from '@/lib/platform/models/manage'

export const PATCH = route<object>(async ({ actor, request }) => chooseModels(actor, await jsonBody(request)))

import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { refreshCatalog } from '@/lib/platform/models/catalog/refresh'

export const POST = route<object>(async ({ actor, request }) =>
  refreshCatalog(actor, await jsonBody(request, {})),
)

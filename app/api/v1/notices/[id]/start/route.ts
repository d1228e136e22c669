import { objectBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { startNotice } from '@/lib/triage/notices/start-notice'

export const POST = route(async ({ actor, params, request }) =>
  startNotice(actor, params.id, await objectBody(request)),
)

import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { getBoard } from '@/lib/triage/units/board'
import { sendToUnits } from '@/lib/triage/units/send'

export const GET = route(({ params }) => getBoard(params.id))

export const POST = route(async ({ actor, params, request }) => ({
  ...(await sendToUnits(actor, params.id, await jsonBody(request))),
  ...(await getBoard(params.id)),
}))

import { jsonBody } from '@/app/api/_shared/body'
import { route } from '@/app/api/_shared/route'
import { addUnits, listUnits } from '@/lib/triage/units/units'

export const GET = route<object>(async () => ({ units: await listUnits() }))

export const POST = route<object>(async ({ actor, request }) => ({
  ...(await addUnits(actor, await jsonBody(request))),
  units: await listUnits(),
}))

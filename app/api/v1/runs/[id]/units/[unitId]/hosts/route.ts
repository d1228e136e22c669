import { jsonBody } from '@/app/api/_shared/body'
import { BODIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { setHosts } from '@/lib/triage/cases/change-case'
import { loadUnit } from '@/lib/triage/units/board'

export const GET = route<{ id: string; unitId: string }>(async ({ params }) => {
  const { unit } = await loadUnit(params.id, params.unitId)
  return { hosts: unit.hosts, version: unit.hostsVersion }
})

export const PUT = route<{ id: string; unitId: string }>(async ({ actor, params, request }) => {
  const { hosts, version } = parseWith(BODIES.hosts, await jsonBody(request))
  return { version: await setHosts(actor, params.id, hosts, version, { unitId: params.unitId }) }
})

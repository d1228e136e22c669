import { jsonBody } from '@/app/api/_shared/body'
import { readQuery } from '@/app/api/_shared/query'
import { BODIES, QUERIES } from '@/app/api/_shared/requests'
import { route } from '@/app/api/_shared/route'
import { parseWith } from '@/lib/base/parse-with'
import { setHosts } from '@/lib/triage/cases/change-case'
import { loadCase } from '@/lib/triage/cases/load-case'

export const GET = route(async ({ params }) => {
  const { hosts, hostsVersion } = await loadCase(params.id)
  return { hosts, version: hostsVersion }
})

export const PUT = route(async ({ actor, params, query, request }) => {
  const { hosts, version } = parseWith(BODIES.hosts, await jsonBody(request))
  return { version: await setHosts(actor, params.id, hosts, version, readQuery(query, QUERIES.late)) }
})

import { linkBody } from '@/app/api/_shared/body'
import { linkRoute } from '@/app/api/_shared/link-route'
import { BODIES } from '@/app/api/_shared/requests'
import { parseWith } from '@/lib/base/parse-with'
import { readPastedHosts } from '@/lib/triage/cases/pasted-hosts'

export const POST = linkRoute(async (_token, request) =>
  readPastedHosts(parseWith(BODIES.hostText, await linkBody(request)).text),
)

import { route } from '@/app/api/_shared/route'
import { revokeLink } from '@/lib/triage/inbox/links'

export const POST = route(async ({ actor, params }) => {
  await revokeLink(actor, params.id)
  return { revoked: true }
})

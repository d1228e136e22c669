import { route } from '@/app/api/_shared/route'
import { dismissFlag } from '@/lib/triage/watch/flags'

export const POST = route(async ({ actor, params }) => {
  await dismissFlag(actor, params.id)
  return { dismissed: true }
})

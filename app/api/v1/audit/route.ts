import { route } from '@/app/api/_shared/route'
import { listEvents } from '@/lib/ops/audit/events'

export const GET = route<object>(({ actor, query }) => listEvents(actor, Object.fromEntries(query)))

import { route } from '@/app/api/_shared/route'
import { retryDelivery } from '@/lib/platform/notify/deliveries'

export const POST = route(async ({ actor, params }) => ({ queued: await retryDelivery(actor, params.id) }))

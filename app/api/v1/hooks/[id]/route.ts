import { failureReply, NO_STORE } from '@/app/api/_shared/route'
import { receiveWebhook } from '@/lib/engine/triggers/webhook'

/** Not through `route`: the sender is no user, and shows the webhook's own key. */
export async function POST(
  request: Request,
  { params }: { params: Promise<{ id: string }> },
): Promise<Response> {
  try {
    return Response.json(await receiveWebhook((await params).id, request), { headers: NO_STORE })
  } catch (error) {
    return failureReply(error)
  }
}

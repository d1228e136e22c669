import { requireLiveLink } from '@/lib/triage/inbox/through-link'
import { failureReply, NO_STORE } from './route'

/** For the holder of an answer link, who is no user. The token is checked before the body is read. */
export function linkRoute(
  handle: (token: string, request: Request) => Promise<unknown>,
): (request: Request, context: { params: Promise<{ token: string }> }) => Promise<Response> {
  return async (request, { params }) => {
    try {
      const { token } = await params
      await requireLiveLink(token)
      return Response.json(await handle(token, request), { headers: NO_STORE })
    } catch (error) {
      return failureReply(error)
    }
  }
}

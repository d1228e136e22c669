import { linkBody } from '@/app/api/_shared/body'
import { linkRoute } from '@/app/api/_shared/link-route'
import { answerThroughLink } from '@/lib/triage/inbox/through-link'

export const POST = linkRoute(async (token, request) => answerThroughLink(token, await linkBody(request)))

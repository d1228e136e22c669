import { jsonBody } from '@/app/api/_shared/body'
import { bearerToken, failureReply } from '@/app/api/_shared/route'
import { AppError } from '@/lib/base/errors'
import { actorOfToken } from '@/lib/platform/accounts/tokens'
import { environment } from '@/lib/platform/config/environment'

/** Not through `route`: a session cookie must not count here, and a viewer reads by POST. */
export async function POST(request: Request): Promise<Response> {
  try {
    const token = bearerToken(request.headers)
    const actor = token && (await actorOfToken(token))
    if (!actor) {
      throw new AppError('unauthenticated', {
        en: token ? 'The token is not valid.' : 'Send an API token, as “Authorization: Bearer TOKEN”.',
        zh: token ? '令牌无效。' : '请以“Authorization: Bearer TOKEN”提供 API 令牌。',
      })
    }
    const { answerMcp } = await import('@/lib/assistant/mcp/server')
    return await answerMcp({ actor, request, message: await jsonBody(request), origin: originOf(request) })
  } catch (error) {
    return failureReply(error)
  }
}

/** Next.js puts the address that it listens on into `url`, not the one that was asked for. */
function originOf({ url, headers }: Request): string {
  const own = new URL(url)
  return (environment().url ?? URL.parse(`${own.protocol}//${headers.get('host') ?? own.host}`) ?? own).origin
}

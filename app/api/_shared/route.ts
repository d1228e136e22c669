import { ERRORS, type ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import { shortened } from '@/lib/base/problems'
import { healthReply } from '@/lib/ops/metrics/probes'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { actorOfSession } from '@/lib/platform/accounts/sessions'
import { actorOfToken } from '@/lib/platform/accounts/tokens'
import { environment } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'

export const NO_STORE = { 'cache-control': 'no-store' }

export interface Call<Params> {
  actor: Actor
  request: Request
  params: Params
  query: URLSearchParams
}

/** Every API route goes through here: it finds the user, and turns what is thrown into an error reply. */
export function route<Params = { id: string }>(
  handle: (call: Call<Params>) => Promise<unknown>,
): (request: Request, context: { params: Promise<Params> }) => Promise<Response> {
  return async (request, context) => {
    try {
      const actor = await authenticate(request)
      // Each use case checks its own role too. This spares reading a viewer's upload first.
      if (!onlyReads(request)) requireRole(actor, 'analyst')
      if (/%00/.test(request.url)) throw new AppError('invalid-url', 'The address holds a NUL character.')
      const reply = await handle({
        actor,
        request,
        params: await context.params,
        query: new URL(request.url).searchParams,
      })
      return reply instanceof Response ? reply : Response.json(reply, { headers: NO_STORE })
    } catch (error) {
      return failureReply(error)
    }
  }
}

function onlyReads({ method }: Request): boolean {
  return method === 'GET' || method === 'HEAD'
}

export function bearerToken(headers: Headers): string | undefined {
  return /^Bearer\s+(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1]
}

async function authenticate(request: Request): Promise<Actor> {
  const { headers } = request
  const token = bearerToken(headers)
  const actor = token ? await actorOfToken(token) : await actorOfSession(headers)
  if (!actor) {
    throw new AppError('unauthenticated', {
      en: token ? 'The token is not valid.' : 'Sign in, or send “Authorization: Bearer TOKEN”.',
      zh: token ? '令牌无效。' : '请先登录。',
    })
  }
  if (token || onlyReads(request) || comesFromOwnPage(headers)) return actor
  throw new AppError('cross-origin', 'A request that relies on the session must come from this site.')
}

/** A browser sends the cookie along with other sites' requests too. */
function comesFromOwnPage(headers: Headers): boolean {
  const host = URL.parse(headers.get('origin') ?? '')?.host
  const own = [headers.get('host'), headers.get('x-forwarded-host'), environment().url?.host]
  return host !== undefined && own.includes(host)
}

/** As `errorReply`, but a fault that comes of the database being away says so, with 503. */
export async function failureReply(error: unknown): Promise<Response> {
  const reply = errorReply(error)
  if (reply.status !== 500) return reply
  const health = await healthReply()
  return health.ok ? reply : health
}

export function errorReply(error: unknown): Response {
  if (isAppError(error)) {
    const { code, details, fields, kind } = error
    const phrase = shortened(error.phrase)
    const headers = kind === 'unauthenticated' ? { ...NO_STORE, 'www-authenticate': 'Bearer' } : NO_STORE
    return Response.json(
      { error: { code, message: phrase.en, messageI18n: phrase, fields }, ...details },
      { status: ERRORS[kind].status, headers },
    )
  }
  log.error('A request failed', { error })
  const message = 'Something went wrong on the server. Its log has the cause.'
  return Response.json({ error: { code: 'internal' satisfies ErrorCode, message } }, { status: 500 })
}

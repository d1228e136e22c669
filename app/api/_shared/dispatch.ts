import { ERRORS, type ErrorCode } from '@/lib/base/error-codes'
import { AppError, isAppError } from '@/lib/base/errors'
import type { FieldFault } from '@/lib/base/field-faults'
import type { JsonObject } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { parseWith } from '@/lib/base/parse-with'
import { shortened } from '@/lib/base/problems'
import { routeMatcher, routeOfApiPath } from '@/lib/ops/cli/serve/routes'
import { healthReply } from '@/lib/ops/metrics/probes'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { actorOfSession } from '@/lib/platform/accounts/sessions'
import { actorOfToken } from '@/lib/platform/accounts/tokens'
import { environment } from '@/lib/platform/config/environment'
import { log } from '@/lib/platform/config/log'
import { requireLiveLink } from '@/lib/triage/inbox/link-holder'
import { type Download, download } from './download'
import type { Operation } from './operation'

/** Some errors have more members beside `error`. */
export interface ErrorReply extends JsonObject {
  error: { code: string; message: string; messageI18n?: Phrase; fields?: FieldFault[] }
}

const NO_STORE = { 'cache-control': 'no-store' }
const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE']

/** The one handler of the API: it finds a request's operation, and turns what is thrown into an error reply. */
export function dispatcher(operations: Operation[]): (request: Request) => Promise<Response> {
  const byRoute = new Map<string, Map<string, Operation>>()
  for (const operation of operations) {
    const route = routeOfApiPath(operation.path)
    byRoute.set(route, (byRoute.get(route) ?? new Map()).set(operation.method, operation))
  }
  const routeOf = routeMatcher([...byRoute.keys()])
  return async (request) => {
    const url = new URL(request.url)
    const byMethod = byRoute.get(routeOf(url.pathname))
    if (request.method === 'OPTIONS') return optionsReply(byMethod ? [...byMethod.keys()] : METHODS)
    if (!byMethod) return refuseUnknownRoute(request, url).catch(failureReply)
    const operation = byMethod.get(onlyReads(request) ? 'GET' : request.method)
    return operation
      ? answer(operation, request, url).catch(failureReply)
      : new Response(null, { status: 405 })
  }
}

/** Nothing that was sent is read until the caller has been let in. */
async function answer(operation: Operation, request: Request, url: URL): Promise<Response> {
  const params = readParams(operation.path, url.pathname)
  const actor = await admit(operation, request, params)
  // A webhook checks its key itself, and only then its query.
  const schema = operation.access === 'webhook-key' ? undefined : operation.query
  const query = schema && parseWith(schema, Object.fromEntries(url.searchParams))
  const body = operation.body?.check(await operation.body.read(request))
  const call = { actor, params, query, body, signal: request.signal }
  const result = await operation.run(call)
  const reply = operation.reply ? await operation.reply(call, result) : result
  if (reply instanceof Response) return reply
  if (operation.mediaType) return download(reply as Download, operation.mediaType)
  return Response.json(reply, { headers: NO_STORE })
}

function readParams(pattern: string, path: string): Record<string, string> {
  const parts = path.split('/')
  return Object.fromEntries(
    pattern
      .split('/')
      .flatMap((name, at) =>
        name[0] === '{' ? [[name.slice(1, -1), decodeURIComponent(parts[at] ?? '')]] : [],
      ),
  )
}

/** The user, or null where the operation needs no account. */
async function admit(
  { access, tokenOnly }: Pick<Operation, 'access' | 'tokenOnly'>,
  request: Request,
  { token = '' }: Record<string, string> = {},
): Promise<Actor | null> {
  if (access === 'anyone' || access === 'webhook-key') return null
  if (access === 'answer-link') return requireLiveLink(token).then(() => null)
  const actor = await authenticate(request, tokenOnly)
  requireRole(actor, access)
  if (/%00/.test(request.url)) throw new AppError('invalid-url', 'The address holds a NUL character.')
  return actor
}

async function refuseUnknownRoute(request: Request, url: URL): Promise<never> {
  await admit({ access: onlyReads(request) ? 'viewer' : 'analyst' }, request)
  throw new AppError('route-not-found', `There is no ${request.method} ${url.pathname}.`)
}

function optionsReply(methods: string[]): Response {
  const allowed = ['OPTIONS', ...methods, ...(methods.includes('GET') ? ['HEAD'] : [])]
  return new Response(null, { status: 204, headers: { allow: allowed.sort().join(', ') } })
}

function onlyReads({ method }: Request): boolean {
  return method === 'GET' || method === 'HEAD'
}

async function authenticate(request: Request, tokenOnly = false): Promise<Actor> {
  const { headers } = request
  const token = /^Bearer\s+(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1]
  if (token) {
    const actor = await actorOfToken(token)
    if (actor) return actor
    throw new AppError('unauthenticated', { en: 'The token is not valid.', zh: '令牌无效。' })
  }
  if (tokenOnly) {
    throw new AppError('unauthenticated', {
      en: 'Send an API token, as “Authorization: Bearer TOKEN”.',
      zh: '请以“Authorization: Bearer TOKEN”提供 API 令牌。',
    })
  }
  const actor = await actorOfSession(headers)
  if (!actor) {
    throw new AppError('unauthenticated', {
      en: 'Sign in, or send “Authorization: Bearer TOKEN”.',
      zh: '请先登录。',
    })
  }
  if (onlyReads(request) || comesFromOwnPage(headers)) return actor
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

function errorReply(error: unknown): Response {
  if (isAppError(error)) {
    const { code, details, fields, kind } = error
    const phrase = shortened(error.phrase)
    const headers = kind === 'unauthenticated' ? { ...NO_STORE, 'www-authenticate': 'Bearer' } : NO_STORE
    return Response.json(
      { error: { code, message: phrase.en, messageI18n: phrase, fields }, ...details } satisfies ErrorReply,
      { status: ERRORS[kind].status, headers },
    )
  }
  log.error('A request failed', { error })
  const message = 'Something went wrong on the server. Its log has the cause.'
  return Response.json({ error: { code: 'internal' satisfies ErrorCode, message } }, { status: 500 })
}

import type { z } from 'zod'
import type { ErrorCode } from '@/lib/base/error-codes'
import type { Actor, Role } from '@/lib/platform/accounts/roles'
import type { Body } from './body'

/** The least role that may call an operation, or what a caller with no account must hold. */
export type Access = Role | 'anyone' | 'answer-link' | 'webhook-key'

type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`

/** `'id'` for `GET /runs/{id}`. */
type ParamOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamOf<Rest> : never

export interface Call<Param extends string, Who extends Access, Query, Sent> {
  actor: Who extends Role ? Actor : null
  params: Record<Param, string>
  query: Query
  body: Sent
}

interface Declaration<Param extends string, Who extends Access, Query, Sent, Result, Reply, Content> {
  summary: string
  /** What a caller needs to know that the schemas do not show. */
  details?: string
  access: Who
  /** A session's cookie does not count. */
  tokenOnly?: true
  query?: z.ZodObject & z.ZodType<Query>
  /** What each means, by name. */
  headers?: Record<string, string>
  body?: Body<Sent>
  /** Its own refusals, beside those that any operation can give. */
  errors?: ErrorCode[]
  /** Set where `run` gives a file or a Response, and not a value to send as JSON. */
  mediaType?: MediaType<Content>
  /** The work, for the API and for server actions alike. */
  run(call: Call<Param, Who, Query, Sent>): Promise<Result>
  /** What the API sends, if not the result itself. A server action skips this: its page reads what it shows. */
  reply?(
    call: Call<Param, Who, Query, Sent> & { signal: AbortSignal },
    result: Result,
  ): Reply | Promise<Reply>
}

/** `Content` exists only as a type. It tells the OpenAPI document what a JSON file holds. */
export type MediaType<Content> = string & { content?: Content }

export interface Operation<
  Param extends string = string,
  Who extends Access = Access,
  Query = unknown,
  Sent = unknown,
  Result = unknown,
  Reply = unknown,
  Content = unknown,
> extends Declaration<Param, Who, Query, Sent, Result, Reply, Content> {
  method: string
  /** From the site's root, as in `/api/v1/runs/{id}`. */
  path: string
}

/**
 * Declares an operation, from which its handler, its server action's checks, its OpenAPI entry and its
 * reference follow. The reply's schema is derived from its type by `npm run docs`.
 */
export function operation<
  Line extends Route,
  Who extends Access,
  Query,
  Sent,
  Result,
  Reply = Result,
  Content = unknown,
>(
  route: Line,
  declaration: Declaration<ParamOf<Line>, Who, Query, Sent, Result, Reply, Content>,
): Operation<ParamOf<Line>, Who, Query, Sent, Result, Reply, Content> {
  const [method = '', path = ''] = route.split(' ')
  return { ...declaration, method, path: `/api/v1${path}` }
}

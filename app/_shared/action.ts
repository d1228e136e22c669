import { refresh } from 'next/cache'
import { unstable_rethrow } from 'next/navigation'
import { z } from 'zod'
import type { Call, Operation } from '@/app/api/_shared/operation'
import { isSame } from '@/components/ui/edit'
import { CHANGED_SINCE, type Outcome } from '@/components/ui/outcome'
import { AppError, isAppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import { shortened } from '@/lib/base/problems'
import { type Actor, type Role, requireRole } from '@/lib/platform/accounts/roles'
import { log } from '@/lib/platform/config/log'
import { currentActor } from './session'

/** Every server action goes through here: it finds the user, and turns what is thrown into a value. */
export function asUser<Value>(work: (actor: Actor) => Promise<Value>): Promise<Outcome<Value>> {
  return asAnyone(async () => {
    const actor = await currentActor()
    if (actor) return work(actor)
    throw new AppError('unauthenticated', {
      en: 'You are signed out. Sign in again in another tab, then retry here.',
      zh: '登录已失效。请在新标签页重新登录，再回到此处重试。',
    })
  })
}

/** Refuses a lesser role before any argument is looked at. */
export function asRole<Value>(role: Role, work: (actor: Actor) => Promise<Value>): Promise<Outcome<Value>> {
  return asUser((actor) => {
    requireRole(actor, role)
    return work(actor)
  })
}

/** For a change that only pages make: the API has no operation for it. The page is then drawn again. */
export function changeAs(role: Role, work: (actor: Actor) => Promise<unknown>): Promise<Outcome> {
  return asRole(role, (actor) => work(actor).then(refresh))
}

/** What a request would hold: the path's parameters by name, the query and the body. */
type Sent<Param extends string> = Record<Param, unknown> & { query?: Record<string, string>; body?: unknown }
type ForUsers<Param extends string, Result> = Operation<Param, Role, unknown, unknown, Result>

/** Whatever an address can hold. */
const paramsSchema = z.record(z.string(), z.string().regex(/^[^\0\p{Cs}]*$/u))

/** Does what the API's operation does, with its role and its checks. `after` makes the action's value of the result. */
export function perform<Param extends string, Result, Value = Result>(
  operation: ForUsers<Param, Result>,
  sent: NoInfer<Sent<Param>>,
  after: (result: Result, actor: Actor) => Value | Promise<Value> = (result) => result as Result & Value,
): Promise<Outcome<Value>> {
  return asRole(operation.access, async (actor) =>
    after(await operation.run(checkCall(operation, actor, sent)), actor),
  )
}

/** Draws the page again after a refusal too, so that it can show what was in the way. */
export function performAndRedraw<Param extends string, Result>(
  operation: ForUsers<Param, Result>,
  sent: NoInfer<Sent<Param>>,
): Promise<Outcome<Result>> {
  return asRole(operation.access, (actor) =>
    operation.run(checkCall(operation, actor, sent)).finally(refresh),
  )
}

function checkCall<Param extends string>(
  operation: ForUsers<Param, unknown>,
  actor: Actor,
  { query = {}, body, ...params }: Sent<Param>,
): Call<Param, Role, unknown, unknown> {
  return {
    actor,
    params: parseWith(paramsSchema, params) as Record<Param, string>,
    query: operation.query && parseWith(operation.query, query),
    body: operation.body?.check(body),
  }
}

/** As `refresh`, for an action whose page needs the value too. */
export function redraw<Value>(value: Value): Value {
  refresh()
  return value
}

/** A form sends all of its fields, so it must not replace a value that its page never showed. */
export function requireShown(shown: unknown, stored: unknown): void {
  if (isSame(shown, stored)) return
  refresh()
  throw new AppError('changed-since', CHANGED_SINCE)
}

/** Only for the actions that let a person in. */
export async function asAnyone<Value>(work: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() }
  } catch (error) {
    unstable_rethrow(error)
    if (isAppError(error))
      return {
        ok: false,
        code: error.code,
        message: shortened(error.phrase),
        ...(error.fields && { fields: error.fields }),
      }
    log.error('A server action failed', { error })
    const message = {
      en: 'Something went wrong on the server. Its log has the cause.',
      zh: '服务器出错，原因见服务器日志。',
    }
    return { ok: false, code: 'internal', message }
  }
}

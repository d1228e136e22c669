import { refresh } from 'next/cache'
import { unstable_rethrow } from 'next/navigation'
import { isSame } from '@/components/ui/edit'
import { CHANGED_SINCE, type Outcome } from '@/components/ui/outcome'
import { AppError, isAppError } from '@/lib/base/errors'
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

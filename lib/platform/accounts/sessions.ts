import { betterAuth } from 'better-auth'
import { prismaAdapter } from 'better-auth/adapters/prisma'
import { isAPIError } from 'better-auth/api'
import { nextCookies } from 'better-auth/next-js'
import { AppError } from '@/lib/base/errors'
import { lookupKey } from '@/lib/base/fields'
import { PASSWORD_LENGTH } from '@/lib/base/limits'
import { environment } from '@/lib/platform/config/environment'
import { installationSecret } from '@/lib/platform/config/secret'
import { audit } from '@/lib/platform/db/audit'
import { db } from '@/lib/platform/db/client'
import { clientOf } from './client-address'
import type { Actor } from './roles'
import { limitTries, NO_ACCOUNT } from './try-limit'
import { activeActor, changeAccounts, checkPassword } from './users'

// better-auth's own HTTP routes are not mounted: server actions call it, and Next.js checks their origin.
function createAuth() {
  const { url, port } = environment()
  return betterAuth({
    baseURL: url?.origin ?? `http://127.0.0.1:${port}`,
    secret: installationSecret(),
    database: prismaAdapter(db(), { provider: 'postgresql' }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    // A browser drops a Secure cookie on plain HTTP, which is how many teams reach the server.
    advanced: { useSecureCookies: url?.protocol === 'https:', cookiePrefix: 'paicha' },
    // Refused after the password is checked, so that it takes as long and reads the same as a wrong one.
    databaseHooks: {
      session: { create: { before: async ({ userId }) => (await activeActor(userId)) !== null } },
    },
    logger: { disabled: true },
    telemetry: { enabled: false },
    plugins: [nextCookies()],
  })
}

let instance: ReturnType<typeof createAuth> | undefined

function api(): ReturnType<typeof createAuth>['api'] {
  instance ??= createAuth()
  return instance.api
}

export async function actorOfSession(headers: Headers): Promise<Actor | null> {
  const session = await api().getSession({ headers })
  return session && activeActor(session.user.id)
}

export async function signIn(headers: Headers, address: string, password: string): Promise<void> {
  const email = lookupKey(address.trim().toLowerCase())
  const client = clientOf(headers)
  const user = await db().user.findUnique({ where: { email }, include: { accounts: true } })
  const failure = { action: 'sign-in.failed', subjectId: user?.id ?? NO_ACCOUNT }
  const passed = await limitTries({ account: email, client, failure }, async () => {
    const session = await unlessRefused(api().signInEmail({ headers, body: { email, password } }))
    if (!session) return false
    return changeAccounts(async (tx) => {
      // A reset that came while the old password was being checked has missed this session.
      const stillHolds = { userId: session.user.id, password: user?.accounts[0]?.password ?? '' }
      if (!user || (await tx.account.count({ where: stillHolds })) === 0) {
        await tx.session.deleteMany({ where: { token: session.token } })
        return false
      }
      await audit(tx, user, 'sign-in.succeeded', user.id, { client })
      return true
    })
  })
  if (passed) return
  throw new AppError('wrong-credentials', {
    en: 'The email address or the password is wrong.',
    zh: '邮箱或密码不正确。',
  })
}

export async function signOut(headers: Headers): Promise<void> {
  await api().signOut({ headers })
}

/** Shares the sign-in's limit, so that an unattended browser gives nobody more guesses. */
export async function changePassword(
  headers: Headers,
  currentPassword: string,
  newPassword: string,
): Promise<void> {
  checkPassword(newPassword)
  const actor = await actorOfSession(headers)
  if (!actor?.id || !actor.email) {
    throw new AppError('unauthenticated', { en: 'Sign in first.', zh: '请先登录。' })
  }
  const client = clientOf(headers)
  const failure = { action: 'user.password-change-failed', subjectId: actor.id, author: actor }
  const body = { currentPassword, newPassword, revokeOtherSessions: true }
  const changed = await limitTries(
    { account: actor.email, client, failure },
    async () => (await unlessRefused(api().changePassword({ headers, body }))) !== null,
  )
  if (changed) return audit(db(), actor, 'user.password-changed', actor.id, { client })
  throw new AppError(
    'wrong-credentials',
    { en: 'The current password is wrong.', zh: '当前密码不正确。' },
    { kind: 'invalid' },
  )
}

function unlessRefused<Reply>(call: Promise<Reply>): Promise<Reply | null> {
  return call.catch((cause: unknown) => {
    if (isAPIError(cause) && cause.statusCode < 500) return null
    throw cause
  })
}

import { betterAuth } from 'better-auth'
import { prismaAdapter } from 'better-auth/adapters/prisma'
import { isAPIError } from 'better-auth/api'
import { nextCookies } from 'better-auth/next-js'
import { AppError } from '@/lib/base/errors'
import { environment } from '@/lib/config/environment'
import { installationSecret } from '@/lib/config/secret'
import { db } from '@/lib/db/client'
import { PASSWORD_LENGTH } from './password-length'
import type { Actor } from './roles'
import { actorOf, checkPassword } from './users'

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
  const user = session && (await db().user.findUnique({ where: { id: session.user.id } }))
  return user ? actorOf(user) : null
}

export async function signIn(headers: Headers, email: string, password: string): Promise<void> {
  try {
    await api().signInEmail({ headers, body: { email: email.trim(), password } })
  } catch (cause) {
    if (!isAPIError(cause) || cause.statusCode >= 500) throw cause
    throw new AppError('unauthenticated', 'wrong-credentials', {
      en: 'The email address or the password is wrong.',
      zh: '邮箱或密码不正确。',
    })
  }
}

export async function signOut(headers: Headers): Promise<void> {
  await api().signOut({ headers })
}

export async function changePassword(
  headers: Headers,
  currentPassword: string,
  newPassword: string,
): Promise<void> {
  checkPassword(newPassword)
  try {
    await api().changePassword({ headers, body: { currentPassword, newPassword, revokeOtherSessions: true } })
  } catch (cause) {
    if (!isAPIError(cause) || cause.statusCode >= 500) throw cause
    throw new AppError('invalid', 'wrong-credentials', {
      en: 'The current password is wrong.',
      zh: '当前密码不正确。',
    })
  }
}

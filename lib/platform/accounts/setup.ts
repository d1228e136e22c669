import { createHash, createHmac, randomUUID, timingSafeEqual } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import { installationSecret } from '@/lib/platform/config/secret'
import { audit } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { forgetTries, limitTries, NO_ACCOUNT } from './try-limit'
import { accountSchema, changeAccounts, hashOf, SIGNING_ADMIN, storePassword } from './users'

export async function needsSetup(tx: Transaction = db()): Promise<boolean> {
  return (await tx.user.count({ where: SIGNING_ADMIN })) === 0
}

/** Shown only on the server's console, so that reaching the port first is not enough to become admin. */
export async function pendingSetupCode(): Promise<string | null> {
  return (await needsSetup()) ? setupCode() : null
}

export async function createFirstAdmin(
  code: string,
  input: unknown,
  client: string | null = null,
): Promise<void> {
  const isRight = await limitTries(
    // One limit for each client: a shared one would let a stranger keep the owner out, with no admin to help.
    { account: `Setup from ${client}`, client, failure: { action: 'setup.failed', subjectId: NO_ACCOUNT } },
    async () => timingSafeEqual(digest(code.trim()), digest(setupCode())),
  )
  if (!isRight) {
    throw new AppError('wrong-setup-code', {
      en: 'That is not the setup code. Use the link that the server printed when it started.',
      zh: '安装码不正确。请使用服务启动时在终端打印的链接。',
    })
  }
  const { name, email, password } = parseWith(accountSchema, input)
  const hash = await hashOf(password)
  await changeAccounts(async (tx) => {
    if (!(await needsSetup(tx))) {
      throw new AppError('already-set-up', {
        en: 'The first account already exists. Sign in instead.',
        zh: '首个账号已创建，请直接登录。',
      })
    }
    const user = await tx.user.upsert({
      where: { email },
      create: { id: randomUUID(), name, email, role: 'admin' },
      update: { name, role: 'admin', deactivatedAt: null },
    })
    await storePassword(tx, user.id, hash)
    await forgetTries(tx, email)
    await audit(tx, user, 'user.first-admin', user.id, { email })
  })
}

function setupCode(): string {
  return createHmac('sha256', installationSecret()).update('first admin').digest('hex').slice(0, 24)
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest()
}

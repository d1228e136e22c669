import { createHmac } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { installationSecret } from '@/lib/platform/config/secret'
import { type Author, audit, STRANGER } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'

export const TRY_LIMITS = { perAccount: 10, perClient: 50, minutes: 15 } as const
/** The subject of a failed try that named no account. What was typed is not kept: it may be a password. */
export const NO_ACCOUNT = 'unknown'

const WINDOW_MS = TRY_LIMITS.minutes * 60_000

export interface Try {
  /** What the secret opens. Tries with the same one share a limit, whether or not it exists. */
  account: string
  client: string | null
  /** The audit row of a failure. */
  failure: { action: string; subjectId: string; author?: Author }
}

/**
 * Runs `check` unless there have been too many failures. A try counts as failed from before it is checked,
 * so that tries in parallel cannot all slip under the limit.
 */
export async function limitTries(
  { account, client, failure }: Try,
  check: () => Promise<boolean>,
): Promise<boolean> {
  const { id, isLast } = await reserve(digestOf(account), client)
  const passed = await check().catch(async (error: unknown) => {
    await db().signInTry.deleteMany({ where: { id } })
    throw error
  })
  if (passed) await forgetTries(db(), account)
  else
    await audit(db(), failure.author ?? STRANGER, failure.action, failure.subjectId, {
      client,
      ...(isLast && { locked: true }),
    })
  return passed
}

export async function forgetTries(tx: Transaction, account: string): Promise<void> {
  await tx.signInTry.deleteMany({ where: { account: digestOf(account) } })
}

async function reserve(account: string, client: string | null): Promise<{ id: string; isLast: boolean }> {
  // A flood of refused tries then takes no lock and writes nothing.
  await triesLeft(db(), account, client)
  return db().$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('paicha:tries'))`
    const { now, left } = await triesLeft(tx, account, client)
    await tx.$executeRaw`
      DELETE FROM "SignInTry" WHERE id IN (
        SELECT id FROM "SignInTry" WHERE at <= ${new Date(now.getTime() - WINDOW_MS)} FOR UPDATE SKIP LOCKED)`
    const { id } = await tx.signInTry.create({ data: { account, client, at: now } })
    return { id, isLast: left === 1 }
  })
}

/** By the database's clock, which all web processes share. Throws when none is left. */
async function triesLeft(
  tx: Transaction,
  account: string,
  client: string | null,
): Promise<{ now: Date; left: number }> {
  const [{ now }] = await tx.$queryRaw<[{ now: Date }]>`SELECT clock_timestamp() AS now`
  const since = new Date(now.getTime() - WINDOW_MS)
  const tries = await tx.signInTry.findMany({
    where: { at: { gt: since }, OR: [{ account }, ...(client === null ? [] : [{ client }])] },
    orderBy: { at: 'desc' },
  })
  const byAccount = tries.filter((each) => each.account === account)
  const byClient = tries.filter((each) => client !== null && each.client === client)
  const left = Math.min(TRY_LIMITS.perAccount - byAccount.length, TRY_LIMITS.perClient - byClient.length)
  if (left > 0) return { now, left }
  const mustLapse = [byAccount[TRY_LIMITS.perAccount - 1], byClient[TRY_LIMITS.perClient - 1]]
  throw tooManyTries(Math.max(...mustLapse.map((each) => each?.at.getTime() ?? 0)) - since.getTime())
}

function tooManyTries(waitMs: number): AppError {
  const minutes = Math.ceil(waitMs / 60_000)
  return new AppError('too-many-tries', {
    en: `Too many failed tries. Wait ${minutes === 1 ? 'a minute' : `${minutes} minutes`} and try again.`,
    zh: `失败次数过多，请 ${minutes} 分钟后再试。`,
  })
}

function digestOf(account: string): string {
  return createHmac('sha256', installationSecret()).update(`tries:${account}`).digest('hex')
}

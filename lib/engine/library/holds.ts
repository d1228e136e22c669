import { createHash, randomBytes } from 'node:crypto'
import { sortedJson } from '@/lib/base/json'
import type { Transaction } from '@/lib/platform/db/client'
import type { Op } from '@/lib/workflow/edits/ops'

/** By the database's clock, so that web processes' clocks may differ. */
export const HOLD_SECONDS = 120
/** Kept past their time, so that a late writer is told that the token expired. */
const KEPT_SECONDS = 24 * 3600

export interface Hold {
  opsSha256: string
  revision: number
  clashing: number[]
  writtenRevision: number | null
  expired: boolean
}

interface Holder {
  workflowId: string
  authorKey: string
}

export async function createHold(
  tx: Transaction,
  { workflowId, authorKey }: Holder,
  { ops, revision, clashing }: { ops: Op[]; revision: number; clashing: number[] },
): Promise<string> {
  const token = randomBytes(24).toString('base64url')
  await tx.$executeRaw`
    DELETE FROM "EditHold" WHERE token IN (
      SELECT token FROM "EditHold" WHERE "expiresAt" < now() - make_interval(secs => ${KEPT_SECONDS})
      FOR UPDATE SKIP LOCKED)`
  await tx.$executeRaw`
    INSERT INTO "EditHold" (token, "workflowId", "authorKey", "opsSha256", revision, clashing, "expiresAt")
    VALUES (${token}, ${workflowId}, ${authorKey}, ${digestOf(ops)}, ${revision}, ${clashing}::int[],
      clock_timestamp() + make_interval(secs => ${HOLD_SECONDS}))`
  return token
}

/** Another person's token, or another workflow's, is not found. */
export async function findHold(
  tx: Transaction,
  { workflowId, authorKey }: Holder,
  token: string,
): Promise<Hold | null> {
  const [hold] = await tx.$queryRaw<Hold[]>`
    SELECT "opsSha256", revision, clashing, "writtenRevision", "expiresAt" <= clock_timestamp() AS expired
    FROM "EditHold" WHERE token = ${token} AND "workflowId" = ${workflowId} AND "authorKey" = ${authorKey}`
  return hold ?? null
}

export async function spendHold(tx: Transaction, token: string, writtenRevision: number): Promise<void> {
  await tx.$executeRaw`
    UPDATE "EditHold" SET
      "writtenRevision" = ${writtenRevision},
      "expiresAt" = clock_timestamp() + make_interval(secs => ${HOLD_SECONDS})
    WHERE token = ${token}`
}

/** What this person has just overridden: the revisions, and the footprint of the edit that did it. */
export function recentOverrides(
  tx: Transaction,
  { workflowId, authorKey }: Holder,
): Promise<{ clashing: number[]; footprintJson: string }[]> {
  return tx.$queryRaw`
    SELECT hold.clashing, written."footprintJson"
    FROM "EditHold" hold JOIN "WorkflowRevision" written
      ON written."workflowId" = hold."workflowId" AND written.revision = hold."writtenRevision"
    WHERE hold."workflowId" = ${workflowId} AND hold."authorKey" = ${authorKey}
      AND hold."expiresAt" > clock_timestamp()`
}

/** The same for the same operations, in whichever order a client writes their keys. */
export function digestOf(ops: Op[]): string {
  return createHash('sha256').update(sortedJson(ops)).digest('hex')
}

import { createHash, randomBytes } from 'node:crypto'
import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { sortedJson } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import type { Transaction } from '@/lib/platform/db/client'
import { clashesWith, EVERYTHING, widened } from '@/lib/workflow/edits/footprint'
import type { Op } from '@/lib/workflow/edits/ops'
import { MOST_CHANGES, readChanges, revisionChangeSchema } from './history'
import { storedRevision } from './revisions'

/** By the database's clock, so that web processes' clocks may differ. */
const HOLD_SECONDS = 120
/** Kept past their time, so that a late writer is told that the token expired. */
const KEPT_SECONDS = 24 * 3600

export interface StaleEdit {
  workflowId: string
  authorKey: string
  baseRevision: number
  /** The workflow's newest revision. */
  revision: number
  ops: Op[]
  footprint: string[]
  holdToken: string | null
  seenRevisions: number[]
}

/** The members of a `held` error, beside `error`. */
export const heldSchema = z.object({
  revision: z.number(),
  /** Every change that clashes, and the newest of the others. `unseenTotal` counts them all. */
  unseen: z.array(revisionChangeSchema.extend({ clashes: z.boolean() })),
  unseenTotal: z.number(),
  holdToken: z.string(),
  /** Why the token that came with the edit did not override. */
  tokenRefused: z.string().optional(),
})
export type Held = z.infer<typeof heldSchema>

export type Freshness = { spends: string | null } | { held: AppError }

interface Written {
  revision: number
  authorKey: string | null
  footprint: string[]
}

const TOKEN_FAULTS = {
  unknown: {
    en: 'The hold token is not one of yours for this workflow.',
    zh: '覆盖凭据不属于您或此工作流。',
  },
  used: { en: 'The hold token has been used.', zh: '覆盖凭据已使用过。' },
  expired: {
    en: `The hold token is older than ${HOLD_SECONDS} s.`,
    zh: `覆盖凭据已超过 ${HOLD_SECONDS} 秒的有效期。`,
  },
  'other-ops': { en: 'The hold token was given for other operations.', zh: '覆盖凭据对应的是其他操作。' },
  'changed-again': {
    en: 'The hold token is void: there are changes that it did not show.',
    zh: '覆盖凭据已失效：另有未曾显示的修改。',
  },
} satisfies Record<string, Phrase>
type TokenFault = keyof typeof TOKEN_FAULTS

interface Hold {
  opsSha256: string
  revision: number
  clashing: number[]
  writtenRevision: number | null
  expired: boolean
}

/** Decides whether an edit may be written. The caller holds the workflow's lock. */
export async function checkFreshness(tx: Transaction, edit: StaleEdit): Promise<Freshness> {
  if (edit.baseRevision === edit.revision) return { spends: null }
  const unseen = await withoutSeen(tx, edit, await writtenAfter(tx, edit, edit.baseRevision))
  const touchesEdit = clashesWith(edit.footprint)
  const clashing = unseen
    .filter(({ footprint }) => footprint.some(touchesEdit))
    .map(({ revision }) => revision)
  if (clashing.length === 0) return { spends: null }
  const fault = edit.holdToken === null ? null : await faultOf(tx, edit, edit.holdToken, clashing)
  if (edit.holdToken !== null && fault === null) return { spends: edit.holdToken }
  return { held: await hold(tx, edit, unseen, clashing, fault) }
}

async function writtenAfter(tx: Transaction, edit: StaleEdit, after: number): Promise<Written[]> {
  const rows = await tx.workflowRevision.findMany({
    where: { workflowId: edit.workflowId, revision: { gt: after } },
    orderBy: { revision: 'asc' },
    select: { revision: true, authorKey: true, footprintJson: true },
  })
  if (rows.length !== edit.revision - after) {
    throw new AppError('history-incomplete', {
      en: `Some revisions after ${after} are missing, so the edit cannot be checked against them. Nothing was changed.`,
      zh: `版本 ${after} 之后的部分版本缺失，无法检查冲突。未作任何修改。`,
    })
  }
  return rows.map(({ footprintJson, ...row }) => ({
    ...row,
    footprint: storedRevision.footprint.readOrSkip(footprintJson) ?? [EVERYTHING],
  }))
}

/**
 * `seenRevisions` is only a claim. It stands for the writer's own revisions, and for the part of
 * someone else's that the writer was shown and has just overridden with a token.
 */
async function withoutSeen(tx: Transaction, edit: StaleEdit, written: Written[]): Promise<Written[]> {
  const claimed = new Set(edit.seenRevisions)
  const rest = written.filter(
    ({ revision, authorKey }) => !(claimed.has(revision) && authorKey === edit.authorKey),
  )
  if (!rest.some(({ revision }) => claimed.has(revision))) return rest
  const overrides = (await recentOverrides(tx, edit)).map(({ clashing, footprintJson }) => ({
    revisions: new Set(clashing),
    covers: clashesWith(storedRevision.footprint.read(footprintJson)),
  }))
  return rest.map((change) => {
    if (!claimed.has(change.revision)) return change
    const over = overrides.filter(({ revisions }) => revisions.has(change.revision))
    return {
      ...change,
      footprint: change.footprint.filter((entry) => !over.some(({ covers }) => covers(entry))),
    }
  })
}

async function faultOf(
  tx: Transaction,
  edit: StaleEdit,
  token: string,
  clashing: number[],
): Promise<TokenFault | null> {
  const found = await findHold(tx, edit, token)
  if (!found) return 'unknown'
  if (found.writtenRevision !== null) return 'used'
  if (found.expired) return 'expired'
  if (found.opsSha256 !== digestOps(edit.ops)) return 'other-ops'
  const shown = new Set(found.clashing)
  if (!clashing.every((revision) => shown.has(revision))) return 'changed-again'
  // Any field of those nodes counts: the person decided on the nodes as they were shown.
  const touchesNodes = clashesWith(widened(edit.footprint))
  const since = await writtenAfter(tx, edit, found.revision)
  return since.some(({ footprint }) => footprint.some(touchesNodes)) ? 'changed-again' : null
}

async function hold(
  tx: Transaction,
  edit: StaleEdit,
  unseen: Written[],
  clashing: number[],
  fault: TokenFault | null,
): Promise<AppError> {
  const newest = unseen.slice(-MOST_CHANGES).map(({ revision }) => revision)
  const changes = await readChanges(tx, edit.workflowId, [...new Set([...clashing, ...newest])])
  const clashes = new Set(clashing)
  const details: Held = {
    revision: edit.revision,
    unseen: changes.map((change) => ({ ...change, clashes: clashes.has(change.revision) })),
    unseenTotal: unseen.length,
    holdToken: await createHold(tx, edit, { ops: edit.ops, revision: edit.revision, clashing }),
    ...(fault && { tokenRefused: fault }),
  }
  const authors = [...new Set(details.unseen.filter((change) => change.clashes).map(({ author }) => author))]
  const why = fault ? TOKEN_FAULTS[fault] : null
  const phrase = {
    en: `The edit was held and nothing was written: since revision ${edit.baseRevision}, ${authors.join(', ')} changed what it touches.${why ? ` ${why.en}` : ''}`,
    zh: `修改已暂缓，尚未保存：版本 ${edit.baseRevision} 之后，${authors.join('、')} 改动了相同的内容。${why?.zh ?? ''}`,
  }
  return new AppError('held', phrase, { details })
}

async function createHold(
  tx: Transaction,
  { workflowId, authorKey }: StaleEdit,
  { ops, revision, clashing }: { ops: Op[]; revision: number; clashing: number[] },
): Promise<string> {
  const token = randomBytes(24).toString('base64url')
  await tx.$executeRaw`
    DELETE FROM "EditHold" WHERE token IN (
      SELECT token FROM "EditHold" WHERE "expiresAt" < now() - make_interval(secs => ${KEPT_SECONDS})
      FOR UPDATE SKIP LOCKED)`
  await tx.$executeRaw`
    INSERT INTO "EditHold" (token, "workflowId", "authorKey", "opsSha256", revision, clashing, "expiresAt")
    VALUES (${token}, ${workflowId}, ${authorKey}, ${digestOps(ops)}, ${revision}, ${clashing}::int[],
      clock_timestamp() + make_interval(secs => ${HOLD_SECONDS}))`
  return token
}

/** Another person's token, or another workflow's, is not found. */
async function findHold(
  tx: Transaction,
  { workflowId, authorKey }: StaleEdit,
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
function recentOverrides(
  tx: Transaction,
  { workflowId, authorKey }: StaleEdit,
): Promise<{ clashing: number[]; footprintJson: string }[]> {
  return tx.$queryRaw`
    SELECT hold.clashing, written."footprintJson"
    FROM "EditHold" hold JOIN "WorkflowRevision" written
      ON written."workflowId" = hold."workflowId" AND written.revision = hold."writtenRevision"
    WHERE hold."workflowId" = ${workflowId} AND hold."authorKey" = ${authorKey}
      AND hold."expiresAt" > clock_timestamp()`
}

/** The same for the same operations, in whichever order a client writes their keys. */
export function digestOps(ops: Op[]): string {
  return createHash('sha256').update(sortedJson(ops)).digest('hex')
}

import { lookupKey } from '@/lib/base/fields'
import { searchable } from '@/lib/engine/library/card'
import type { Actor } from '@/lib/platform/accounts/roles'
import { db, escapeLike } from '@/lib/platform/db/client'
import type { RunStatus } from '@/lib/platform/db/generated/client'
import type { Mask } from '@/lib/platform/secrets/mask'
import { storedMask } from '@/lib/platform/secrets/stored-mask'
import { revisionsCallingOutside } from './outside-replies'
import { seesFixedInput } from './veil'

export interface RunFilter {
  /** Words that must all be in the run's id, workflow, starter, input, output or error. */
  search?: string
  status?: RunStatus
  workflowId?: string
  triggerId?: string
}

export interface FoundRuns {
  /** Of one page, in order. */
  ids: string[]
  total: number
}

const NO_FIXED_INPUT = `coalesce("fixedKeysJson" = '[]', strpos("inputJson", '"_flocks":{"trigger"') = 0)`

const [BATCH_RUNS, BATCH_BYTES] = [1000, 4_000_000]

const holdingSecrets = new WeakMap<Mask, Promise<string[]>>()

/** Adds a value to the query, and returns its placeholder. */
type Bind = (value: string | number | string[]) => string

/** The newest first. A child run is reached through its parent. `named` selects runs that a word names elsewhere. */
export async function findRuns(
  filter: RunFilter,
  skip: number,
  take: number,
  reader: Actor,
  named?: (pattern: string) => string,
): Promise<FoundRuns> {
  const values: unknown[] = []
  const bind: Bind = (value) => `$${values.push(value)}`
  const words = [...new Set(filter.search?.match(/[^\s\0]+/g))]
  const mayReadData = words.length > 0 ? await searchableBy(reader, bind) : ''
  const conditions = [
    `"parentId" IS NULL AND purpose <> 'trial'`,
    ...(['status', 'workflowId', 'triggerId'] as const).flatMap((column) => {
      const value = filter[column]
      return value === undefined ? [] : `"${column}" = ${bind(lookupKey(value))}`
    }),
    ...words.map((word) => matchWord(word, bind, mayReadData, named)),
  ]
  // A search reads every run, so the count and the page share one pass. Without one, both read an index.
  const [found] = await db().$queryRawUnsafe<[FoundRuns]>(
    `WITH found AS ${words.length > 0 ? '' : 'NOT'} MATERIALIZED (
      SELECT id, "createdAt" FROM "Run" WHERE ${conditions.join(' AND ')})
    SELECT (SELECT count(*)::int FROM found) AS total, ARRAY(
      SELECT id FROM found ORDER BY "createdAt" DESC, id DESC OFFSET ${bind(skip)} LIMIT ${bind(take)}) AS ids`,
    ...values,
  )
  return found
}

/** Whether a search finds a run would spell out what is hidden in it, letter by letter. */
async function searchableBy(reader: Actor, bind: Bind): Promise<string> {
  const noSecret = `id <> ALL(${bind(await runsHoldingSecrets())}::text[])`
  if (seesFixedInput(reader)) return noSecret
  const noReply = `NOT EXISTS (SELECT FROM "Run" part WHERE (part.id = "Run".id OR part."rootId" = "Run".id)
    AND part."workflowId" || ':' || part.revision = ANY(${bind(await revisionsCallingOutside())}::text[]))`
  return `${noSecret} AND ${NO_FIXED_INPUT} AND ${noReply}`
}

function matchWord(
  word: string,
  bind: Bind,
  mayReadData: string,
  named?: (pattern: string) => string,
): string {
  const anywhere = (text: string): string => bind(`%${escapeLike(text)}%`)
  // Folding the case of every run's text is most of the cost, and addresses or Chinese have no case.
  const like = word.toLowerCase() === word.toUpperCase() ? 'LIKE' : 'ILIKE'
  const inJson = anywhere(JSON.stringify(word).slice(1, -1))
  // The cast hides the planner's guess that most runs match, on which it would read them with one core.
  return `(id = ${bind(word)}
    OR "workflowId" IN (SELECT id FROM "Workflow" WHERE "searchText" ILIKE ${anywhere(searchable(word))})
    ${named ? `OR id IN (${named(anywhere(word.normalize('NFKC')))})` : ''}
    OR "startedByName" ${like} ${anywhere(word)}
    OR (("inputJson" ${like} ${inJson} OR "outputJson" ${like} ${inJson} OR "errorJson" ${like} ${inJson})
      AND ${mayReadData}))::int = 1`
}

/**
 * The runs that store a secret in clear, being older than it is or of release 0.1.0. Later ones are masked as they
 * are written, so the runs are read once for each set of secrets, and here: a query would put a value in the log.
 */
async function runsHoldingSecrets(): Promise<string[]> {
  const mask = await storedMask()
  if (mask.isEmpty) return []
  const ids = holdingSecrets.get(mask) ?? readThrough(mask)
  holdingSecrets.set(mask, ids)
  return ids.catch((error: unknown) => {
    holdingSecrets.delete(mask)
    throw error
  })
}

async function readThrough(mask: Mask): Promise<string[]> {
  const ids: string[] = []
  for (let after: string | undefined = ''; after !== undefined; ) {
    const batch: { id: string; data: string }[] = await db().$queryRaw`
      SELECT id, concat_ws(' ', "inputJson", "outputJson", "errorJson") AS data FROM (
        SELECT id, "inputJson", "outputJson", "errorJson",
          sum(octet_length("inputJson") + coalesce(octet_length("outputJson"), 0))
            OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
        FROM "Run" WHERE id > ${after} AND "parentId" IS NULL ORDER BY id LIMIT ${BATCH_RUNS}) runs
      WHERE coalesce(before, 0) < ${BATCH_BYTES} ORDER BY id`
    for (const { id, data } of batch) if (mask.finds(data)) ids.push(id)
    after = batch.at(-1)?.id
  }
  return ids
}

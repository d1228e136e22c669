import { db } from '@/lib/platform/db/client'
import type { Mask } from '@/lib/platform/secrets/mask'
import { storedMask } from '@/lib/platform/secrets/stored-mask'

const [BATCH_RUNS, BATCH_BYTES] = [1000, 4_000_000]

const found = new WeakMap<Mask, Promise<string[]>>()

/**
 * The runs that store a secret in clear, being older than it is or of release 0.1.0. Later ones are masked as they
 * are written, so the runs are read once for each set of secrets, and here: a query would put a value in the log.
 */
export async function runsHoldingSecrets(): Promise<string[]> {
  const mask = await storedMask()
  if (mask.isEmpty) return []
  const ids = found.get(mask) ?? readThrough(mask)
  found.set(mask, ids)
  return ids.catch((error: unknown) => {
    found.delete(mask)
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

import { createHash } from 'node:crypto'
import { AppError } from '@/lib/base/errors'
import { storedRun } from '@/lib/engine/runs/columns'
import type { Transaction } from '@/lib/platform/db/client'
import type { Signed } from './credentials'
import { type Delivery, differsFrom } from './request-input'

export interface NewReceipt {
  triggerId: string
  kind: Signed['kind'] | 'idempotency-key'
  nameSha256: string
  contentSha256: string
}

/** One for each name that the request goes by. A replay can change its Idempotency-Key, but not what is signed. */
export function receiptsFor(triggerId: string, delivery: Delivery, signed: Signed | null): NewReceipt[] {
  const key = delivery.request.headers.get('idempotency-key')
  const names = [
    ...(signed ? [signed] : []),
    ...(key ? [{ kind: 'idempotency-key', name: key } as const] : []),
  ]
  return names.map(({ kind, name }) => ({
    triggerId,
    kind,
    nameSha256: createHash('sha256').update(name).digest('hex'),
    contentSha256: contentDigest(delivery),
  }))
}

/** Not the headers, in which a retry may differ. */
function contentDigest({ webhook, request, bytes }: Delivery): string {
  const { searchParams } = new URL(request.url)
  for (const name of ['wait', 'api_key', webhook.queryParam]) if (name) searchParams.delete(name)
  searchParams.sort()
  return createHash('sha256').update(`${searchParams}\n`).update(bytes).digest('hex')
}

/** The earlier request that this one repeats. Its run may have been removed since. */
export async function findRepeated(
  tx: Transaction,
  receipts: NewReceipt[],
  delivery: Delivery,
): Promise<{ runId: string | null } | undefined> {
  if (receipts.length === 0) return undefined
  const earlier = await tx.receipt.findMany({
    where: { OR: receipts.map(({ contentSha256: _, ...name }) => name) },
    include: { run: { select: { inputJson: true } } },
  })
  // Release 0.1.0 kept no digest, so only the run tells what came then.
  const other = earlier.find(({ contentSha256, run }) =>
    contentSha256
      ? contentSha256 !== receipts[0]?.contentSha256
      : run && differsFrom(delivery, storedRun.input.read(run.inputJson)),
  )
  if (!other) return earlier[0]
  const name = other.kind === 'idempotency-key' ? 'Idempotency-Key' : other.kind
  throw new AppError('idempotency-key-reused', {
    en: `No run was started, because this ${name} came before with another body or query. Each event needs its own.`,
    zh: `此${name === 'signature' ? '签名' : ` ${name} `}曾随另一个请求体或查询参数发来，因此未发起运行。每个事件须使用各自的值。`,
  })
}

export async function keepReceipts(
  tx: Transaction,
  receipts: NewReceipt[],
  runId: string | null,
): Promise<void> {
  if (receipts.length === 0) return
  await tx.receipt.createMany({ data: receipts.map((each) => ({ ...each, runId })), skipDuplicates: true })
}

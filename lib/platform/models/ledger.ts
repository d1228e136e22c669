import { db } from '@/lib/platform/db/client'
import type { ModelInfo, ModelRequest, Price, Usage } from './types'

/** What is known of a call so far. */
export interface Entry {
  model?: ModelInfo
  usage?: Partial<Usage>
  estimated: boolean
  requests: number
  outcome: string
}

export function costOf(
  price: Price | null | undefined,
  { input, output }: Partial<Usage> = {},
): number | null {
  if (!price || input === undefined || output === undefined) return null
  const rate = price.tiers?.findLast(({ above }) => input > above) ?? price
  return (input * rate.input + output * rate.output) / 1_000_000
}

/** Writes the row before the call, so that a crash leaves one too. Returns what completes it. */
export async function openEntry({
  purpose,
  actor,
  runId,
}: ModelRequest): Promise<(entry: Entry) => Promise<void>> {
  const run =
    runId && !actor
      ? await db().run.findUnique({ where: { id: runId }, select: { startedByName: true } })
      : null
  const userName = actor?.name ?? run?.startedByName
  const { id } = await db().modelCall.create({
    data: { purpose, runId, userId: actor?.id, userName, outcome: 'unfinished' },
  })
  const started = performance.now()
  return async ({ model, usage, estimated, requests, outcome }) => {
    const data = {
      model: model?.model,
      inputTokens: usage?.input,
      outputTokens: usage?.output,
      cost: costOf(model?.price, usage),
      latencyMs: Math.round(performance.now() - started),
    }
    await db().modelCall.update({ where: { id }, data: { ...data, estimated, requests, outcome } })
  }
}

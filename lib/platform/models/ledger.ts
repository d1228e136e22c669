import { DAY_MS } from '@/lib/base/time'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import type { ModelCall } from '@/lib/platform/db/generated/client'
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

export const USAGE_PAGE_SIZE = 50

export interface UsageTotal {
  name: string | null
  calls: number
  failed: number
  inputTokens: number
  outputTokens: number
  /** Of the calls whose cost is known; null if there is none. */
  cost: number | null
  /** Calls that reached a provider, at a cost that is not known. */
  unpriced: number
}

export interface UsageReport {
  total: UsageTotal
  byModel: UsageTotal[]
  byPurpose: UsageTotal[]
  byUser: UsageTotal[]
  /** One page, newest first. */
  calls: (Omit<ModelCall, 'at'> & { at: string })[]
}

type Group = Pick<ModelCall, 'model' | 'purpose' | 'userName'> & Omit<UsageTotal, 'name'>

export async function readUsage(
  actor: Actor,
  { days, page }: { days: number; page: number },
): Promise<UsageReport> {
  requireRole(actor, 'admin')
  const since = new Date(Date.now() - days * DAY_MS)
  const [groups, calls] = await Promise.all([
    db().$queryRaw<Group[]>`
      SELECT model, purpose, "userName", count(*)::int AS calls,
        count(*) FILTER (WHERE outcome NOT IN ('ok', 'cancelled', 'unfinished'))::int AS failed,
        coalesce(sum("inputTokens"), 0)::float8 AS "inputTokens",
        coalesce(sum("outputTokens"), 0)::float8 AS "outputTokens",
        sum(cost) AS cost, count(*) FILTER (WHERE cost IS NULL AND requests > 0)::int AS unpriced
      FROM "ModelCall" WHERE at >= ${since} GROUP BY model, purpose, "userName"`,
    db().modelCall.findMany({
      where: { at: { gte: since } },
      orderBy: [{ at: 'desc' }, { id: 'desc' }],
      skip: (page - 1) * USAGE_PAGE_SIZE,
      take: USAGE_PAGE_SIZE,
    }),
  ])
  const by = (key: 'model' | 'purpose' | 'userName'): UsageTotal[] =>
    [...new Set(groups.map((group) => group[key]))]
      .map((name) =>
        totalOf(
          name,
          groups.filter((group) => group[key] === name),
        ),
      )
      .sort((a, b) => b.calls - a.calls)
  return {
    total: totalOf(null, groups),
    byModel: by('model'),
    byPurpose: by('purpose'),
    byUser: by('userName'),
    calls: calls.map((call) => ({ ...call, at: call.at.toISOString() })),
  }
}

function totalOf(name: string | null, groups: Group[]): UsageTotal {
  const sum = (key: Exclude<keyof UsageTotal, 'name'>): number =>
    groups.reduce((all, group) => all + (group[key] ?? 0), 0)
  return {
    name,
    calls: sum('calls'),
    failed: sum('failed'),
    inputTokens: sum('inputTokens'),
    outputTokens: sum('outputTokens'),
    cost: groups.some(({ cost }) => cost !== null) ? sum('cost') : null,
    unpriced: sum('unpriced'),
  }
}

import { jsonEqual } from '@/lib/base/json'
import { joinModeOf, typeOf } from '../definition'
import { compareIds, type Vertex } from '../graph'
import { choosesKey, refusesConflict } from '../scheduler/join'
import { findSetting } from '../vocabulary'
import type { Context } from './context'
import { type Fix, fixWith, type Problem, warning } from './problem'

/** Up to this many writers of a key, comparing them all is cheaper than following the key to each join. */
const FEW_WRITERS = 8

/** Finds arms that run side by side and write the same key, where they meet: at a join, or in the run's output. */
export function checkConflicts(context: Context): Problem[] {
  const { flow } = context
  const joins = flow.order.filter(({ node, incoming }) => {
    const keepsBoth = node.join_mode === 'namespace' && node.join_conflict !== 'error'
    return incoming.length > 1 && joinModeOf(node) !== 'any' && !keepsBoth
  })
  const problems: Problem[] = []
  let readKeys: Set<string | undefined> | undefined
  for (const [key, writers] of flow.writers) {
    if (!mayConflict(writers, key, context)) continue
    const meetings = [
      ...joins.map((join) => ({ join, pair: rivalsAt(join, key, context) })),
      { join: null, pair: lastRivals(writers, key, context) },
    ]
    for (const { join, pair } of meetings) {
      if (!pair) continue
      readKeys ??= new Set([...context.reads.values()].flat().map(({ path }) => path[0]))
      problems.push(describe(join, key, pair, join && readKeys.has(key) ? undefined : ownKey(pair, context)))
    }
  }
  return problems
}

function areRivals(one: Vertex, other: Vertex, key: string, { flow, choices }: Context): boolean {
  if (!flow.areParallel(one, other) || choices.canRunTogether(one, other) !== true) return false
  const [a, b] = [one, other].map(
    ({ node }) => typeOf(node) === 'set' && (node.values as Record<string, unknown>),
  )
  return !(a && b && jsonEqual(a[key], b[key]))
}

function mayConflict(writers: Vertex[], key: string, context: Context): boolean {
  if (writers.length <= FEW_WRITERS) {
    return writers.some((one, index) =>
      writers.slice(index + 1).some((other) => areRivals(one, other, key, context)),
    )
  }
  return writers.some(
    (writer, index) => index > 0 && !context.flow.leadsTo(writers[index - 1] as Vertex, writer),
  )
}

/** Two writes that first meet at this join, neither of them overwritten on the way. */
function rivalsAt(join: Vertex, key: string, context: Context): [Vertex, Vertex] | null {
  const { flow } = context
  const arms = join.incoming.map((arc) => flow.originsAlong(arc, key).writers)
  const firstArm = new Map<Vertex, Set<Vertex>>()
  for (const arm of arms) for (const writer of arm) if (!firstArm.has(writer)) firstArm.set(writer, arm)
  if (arms.some((arm) => arm.size === firstArm.size)) return null
  const latest: Vertex[] = []
  for (const writer of [...firstArm.keys()].sort((a, b) => flow.rankOf(b) - flow.rankOf(a))) {
    if (latest.some((later) => flow.leadsTo(writer, later))) continue
    const metBefore = (other: Vertex): boolean =>
      Boolean(firstArm.get(writer)?.has(other) || firstArm.get(other)?.has(writer))
    const rival = latest.find((other) => !metBefore(other) && areRivals(writer, other, key, context))
    if (rival) return compareIds(writer.id, rival.id) < 0 ? [writer, rival] : [rival, writer]
    latest.push(writer)
  }
  return null
}

function lastRivals(writers: Vertex[], key: string, context: Context): [Vertex, Vertex] | null {
  const last = writers.filter(({ outgoing }) => outgoing.length === 0).slice(0, FEW_WRITERS)
  if (last.some(({ node }) => node.join_conflict === 'overwrite')) return null
  if (!last.some(({ node }) => choosesKey(node, key))) return null
  for (const [at, one] of last.entries()) {
    const other = last.slice(at + 1).find((each) => areRivals(one, each, key, context))
    if (other) return [one, other]
  }
  return null
}

function describe(
  join: Vertex | null,
  key: string,
  [one, other]: [Vertex, Vertex],
  fix: Fix | undefined,
): Problem {
  const { id } = join ?? other
  const effect = !join
    ? { en: 'the run fails at its end if the values differ', zh: '两个值不同时运行会在结束时失败' }
    : refusesConflict(join, key)
      ? { en: `“${id}” fails if the values differ`, zh: `两个值不同时“${id}”会失败` }
      : { en: `only one of the values gets past “${id}”`, zh: `在“${id}”处只会保留其中一个值` }
  const message = {
    en: `“${one.id}” and “${other.id}” both write “${key}” in parallel arms, and ${effect.en}.`,
    zh: `“${one.id}”和“${other.id}”在并行分支中都写入了“${key}”，${effect.zh}。`,
  }
  return warning('arms-write-same-key', id, message, { fix })
}

function ownKey(pair: Vertex[], { flow }: Context): Fix | undefined {
  const writer = pair.find(({ id, node }) => findSetting(node, 'output_key') && !flow.keys.has(id))
  if (!writer) return undefined
  const { id } = writer
  return fixWith(
    { en: `Store the result of “${id}” under its own name`, zh: `把“${id}”的结果存到同名的键下` },
    [{ op: 'update_node', id, set: { output_key: id } }],
  )
}

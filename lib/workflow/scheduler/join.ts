import type { Language } from '@/lib/base/language'
import { compareIds, type Vertex } from '../graph'
import { titleOf } from '../translations'
import { mergePayloads, type Payload, type Write, writeInto } from './payload'
import { type StepError, stepError } from './step'

export interface Delivery {
  source: string
  payload: Payload
}

/** Makes a node's input from what its edges delivered. */
export function joinDeliveries(
  { node }: Vertex,
  deliveries: Delivery[],
  write: Write,
): { payload: Payload; refusal: StepError | null } {
  const namespaced = node.join_mode === 'namespace'
  // A lone payload is handed on as it is, which keeps a long chain linear.
  if (deliveries.length === 1 && deliveries[0] && !namespaced)
    return { payload: deliveries[0].payload, refusal: null }
  const sorted = deliveries.toSorted((a, b) => compareIds(a.source, b.source))
  const { merged, conflicts } = mergePayloads(
    sorted.map(({ payload }) => payload),
    write,
  )
  const key = typeof node.join_namespace_key === 'string' ? node.join_namespace_key : '__by_source__'
  if (namespaced && !merged.writers.has(key)) {
    const bySource = Object.fromEntries(sorted.map(({ source, payload }) => [source, { ...payload.values }]))
    writeInto(merged, { [key]: bySource }, write)
  }
  const refused = node.join_conflict === 'error' && conflicts.length > 0
  return { payload: merged, refusal: refused ? conflictError(conflicts) : null }
}

function conflictError(keys: string[]): StepError {
  return stepError('join-conflict', {
    en: `Parallel arms wrote different values to ${keys.join(', ')}.`,
    zh: `并行分支向 ${keys.join('、')} 写入了不同的值。`,
  })
}

export function stallError(vertex: Vertex, deliveries: Delivery[]): StepError {
  const arrived = new Set(deliveries.map(({ source }) => source))
  const sources = vertex.incoming.map(({ from }) => from.id)
  const skipped = sources.filter((id) => !arrived.has(id))
  const ids = new Set(skipped.length > 0 ? skipped : arrived)
  const titles = [...new Set(vertex.incoming.map(({ from }) => from))]
    .filter(({ id }) => ids.has(id))
    .map(({ node, id }) => titleOf(node, id))
  const named = (language: Language): string => titles.map((title) => title[language]).join(', ')
  return stepError('join-can-stall', {
    en: `The join needs all of its edges, but one from ${named('en')} was skipped.`,
    zh: `此汇合节点需要所有入线都到达，但来自 ${named('zh')} 的连线已被跳过。`,
  })
}

import type { JsonObject } from '@/lib/base/json'
import type { Language } from '@/lib/base/language'
import { namespaceKeyOf } from '../analysis/node-values'
import { isReadFrom } from '../analysis/read-later'
import type { WorkflowNode } from '../definition'
import { compareIds, type Vertex } from '../graph'
import { titleOf } from '../translations'
import { type Conflict, emptyPayload, mergePayloads, type Payload, type Write, writeInto } from './payload'
import { type Ending, type StepError, stepError } from './step'

export interface Delivery {
  source: string
  payload: Payload
}

/** Makes a node's input from what its edges delivered. */
export function joinDeliveries(
  vertex: Vertex,
  deliveries: Delivery[],
  write: Write,
): { payload: Payload; refusal: StepError | null } {
  const key = namespaceKeyOf(vertex.node)
  // A lone payload is handed on as it is, which keeps a long chain linear.
  if (deliveries.length === 1 && deliveries[0] && key === null)
    return { payload: deliveries[0].payload, refusal: null }
  const sorted = deliveries.toSorted((a, b) => compareIds(a.source, b.source))
  const { merged, conflicts } = mergePayloads(
    sorted.map(({ payload }) => payload),
    write,
  )
  if (key !== null && !merged.writers.has(key)) {
    const bySource = Object.fromEntries(sorted.map(({ source, payload }) => [source, { ...payload.values }]))
    writeInto(merged, { [key]: bySource }, write)
  }
  const refused = conflicts.filter((conflict) => refusesConflict(vertex, conflict.key))
  return { payload: merged, refusal: refused.length > 0 ? conflictError(refused, vertex) : null }
}

/** Unless told otherwise, a join lets a value be overwritten only where nothing is lost by that. */
export function refusesConflict(join: Vertex, key: string): boolean {
  const { join_conflict: setting } = join.node
  return setting ? setting === 'error' : namespaceKeyOf(join.node) === null && isReadFrom(join, key)
}

/** Makes the run's output from those of its last nodes. */
export function joinOutputs(outputs: Map<Vertex, JsonObject>): Ending {
  const payloads = [...outputs]
    .sort(([a], [b]) => compareIds(a.id, b.id))
    .map(([by, values]) => {
      const payload = emptyPayload({ serial: 0, after: [], by })
      writeInto(payload, values, payload.latest)
      return payload
    })
  const { merged, conflicts } = mergePayloads(payloads, { serial: 1, after: [] })
  const unsettled = conflicts.filter(
    ({ writers }) => !writers.some(({ node }) => node.join_conflict === 'overwrite'),
  )
  const refused = unsettled.filter(({ key, writers }) => writers.some(({ node }) => choosesKey(node, key)))
  const last = refused[0]?.writers.at(-1)
  if (last) return { status: 'failed', error: { ...conflictError(refused, last), nodeId: last.id } }
  // Such as two messages that were sent, each with its `response`: failing now would only get them sent again.
  const bySource = unsettled.flatMap(({ writers }) => writers.map((each) => [each.id, outputs.get(each)]))
  const kept = bySource.length > 0 ? { __by_source__: Object.fromEntries(bySource) } : {}
  return { status: 'succeeded', output: { ...merged.values, ...kept } }
}

/** Whether the node's author named the key, which is then not just its type's default. */
export function choosesKey(node: WorkflowNode, key: string): boolean {
  const { id, type, name, ...settings } = node
  return 'code' in settings || 'values' in settings || Object.values(settings).includes(key)
}

function conflictError(conflicts: Conflict[], at: Vertex): StepError {
  const named = (vertices: Vertex[], language: Language): string =>
    [...new Set(vertices)]
      .slice(0, 10)
      .map(({ node, id }) => `“${titleOf(node, id)[language]}”`)
      .join(language === 'en' ? ', ' : '、')
  const writers = conflicts.flatMap((conflict) => conflict.writers)
  const keys = conflicts.slice(0, 20).map(({ key }) => `“${key}”`)
  return stepError('join-conflict', {
    en: `${named(writers, 'en')} wrote different values to ${keys.join(', ')} in parallel arms, so one would be lost. Give each its own key, keep both at a join with join_mode “namespace”, or set join_conflict to “overwrite” on ${named([at], 'en')} to keep only one.`,
    zh: `${named(writers, 'zh')}在并行分支中向${keys.join('、')}写入了不同的值，其中一个将会丢失。请让它们各用一个键，或在汇合节点用 join_mode“namespace”保留两者；如只需保留一个，请把${named([at], 'zh')}的 join_conflict 设为“overwrite”。`,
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

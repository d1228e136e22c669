import { typeOf, type WorkflowEdge } from '../definition'
import { addressOf } from '../edits/ops'
import type { Context } from './context'
import { changeTo, removeTheEdge } from './fixes'
import { error, type Fix, fixWith, type Problem, warning } from './problem'

export function checkReferences(context: Context): Problem[] {
  const { nodes, edges } = context.definition
  const notes = new Set(nodes.filter((node) => typeOf(node) === 'note').map(({ id }) => id))
  const pairs = new Set(edges.map(({ from, to }) => `${from}\n${to}`))
  return [
    ...checkIds(context),
    ...checkStart(context, notes),
    ...edges.flatMap((edge) => checkEdge(edge, context, notes, pairs) ?? []),
  ]
}

function checkIds(context: Context): Problem[] {
  const counts = new Map<string, number>()
  for (const { id } of context.definition.nodes) counts.set(id, (counts.get(id) ?? 0) + 1)
  return [...counts]
    .filter(([, count]) => count > 1)
    .map(([id, count]) => {
      const ops = Array.from({ length: count - 1 }, (_, index) => ({
        op: 'rename_node' as const,
        id,
        to: context.freeId(`${id}_${count - index}`),
      }))
      return error(
        'duplicate-node',
        id,
        { en: `${count} nodes have the id “${id}”.`, zh: `有 ${count} 个节点的标识都是“${id}”。` },
        { fix: fixWith({ en: 'Rename all but the first', zh: '重命名后面的节点' }, ops) },
      )
    })
}

function checkStart(context: Context, notes: Set<string>): Problem[] {
  const { start, edges } = context.definition
  if (context.ids.has(start) && !notes.has(start)) return []
  const targets = new Set(edges.filter(({ from }) => context.ids.has(from)).map(({ to }) => to))
  const steps = [...context.ids].filter((id) => !notes.has(id))
  const first = context.meant(start, steps) ?? steps.find((id) => !targets.has(id)) ?? steps[0]
  const fix =
    first === undefined
      ? undefined
      : fixWith({ en: `Start at “${first}”`, zh: `从“${first}”开始` }, [
          { op: 'update_workflow', set: { start: first } },
        ])
  if (notes.has(start)) {
    const message = {
      en: `The start “${start}” is a note, which never runs.`,
      zh: `起始节点“${start}”是便签，不会运行。`,
    }
    return [error('invalid-definition', start, message, { fix })]
  }
  const message = start
    ? { en: `The start node “${start}” does not exist.`, zh: `起始节点“${start}”不存在。` }
    : { en: 'The workflow has no start node.', zh: '工作流没有起始节点。' }
  return [error('unknown-node', undefined, message, { fix })]
}

function checkEdge(
  edge: WorkflowEdge,
  context: Context,
  notes: Set<string>,
  pairs: Set<string>,
): Problem | null {
  const { from, to } = edge
  const { ids } = context
  if (!ids.has(from) || !ids.has(to)) {
    const absent = ids.has(from) ? to : from
    const message = {
      en: `The edge from “${from}” to “${to}” names “${absent}”, which does not exist.`,
      zh: `从“${from}”到“${to}”的连线引用了不存在的节点“${absent}”。`,
    }
    const nodeIds = [from, to].filter((id) => ids.has(id))
    return error('unknown-node', undefined, message, { nodeIds, fix: mendEdge(edge, context, pairs) })
  }
  if (!notes.has(from) && !notes.has(to)) return null
  const note = notes.has(from) ? from : to
  const message = {
    en: `The edge from “${from}” to “${to}” touches the note “${note}”, and a note takes no edges.`,
    zh: `从“${from}”到“${to}”的连线连到了便签“${note}”，而便签不能连线。`,
  }
  return error('invalid-definition', note, message, { fix: removeTheEdge(edge) })
}

function mendEdge(edge: WorkflowEdge, context: Context, pairs: Set<string>): Fix {
  const { ids } = context
  const [from, to] = [edge.from, edge.to].map((id) => (ids.has(id) ? id : context.meant(id, ids)))
  if (!from || !to || from === to || pairs.has(`${from}\n${to}`)) return removeTheEdge(edge)
  return fixWith(changeTo(from === edge.from ? to : from), [
    { op: 'update_edge', ...addressOf(edge), set: { from, to } },
  ])
}

export function checkReach({ definition, graph }: Context): Problem[] {
  // With no start, every node would be listed for the one mistake.
  if (!graph.start) return []
  const { start } = definition
  const unreached = definition.nodes.filter((node) => typeOf(node) !== 'note' && !graph.vertices.has(node.id))
  return unreached.map(({ id }) =>
    warning(
      'unreachable-node',
      id,
      {
        en: `“${id}” never runs: no edges lead to it from the start, “${start}”.`,
        zh: `“${id}”不会运行：从起始节点“${start}”没有连线通向它。`,
      },
      { fix: fixWith({ en: 'Remove the node', zh: '删除此节点' }, [{ op: 'remove_node', id }]) },
    ),
  )
}

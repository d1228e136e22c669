import { outcomesOf } from '../analysis/choices'
import { typeOf, type WorkflowEdge } from '../definition'
import { addressOf } from '../edits/ops'
import type { Loop, Vertex } from '../graph'
import type { Context } from './context'
import { changeTo, removeEdge, removeTheEdge } from './fixes'
import { error, type Fix, fixWith, type Problem, quoted, warning } from './problem'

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

export function checkLoops({ graph, flow }: Context): Problem[] {
  const problems: Problem[] = []
  const endless = new Set<Loop | null>()
  for (const loop of graph.loops) {
    const members = [...loop.members].sort((a, b) => flow.rankOf(a) - flow.rankOf(b))
    if (loop.otherEntries.length > 0) problems.push(severalEntries(loop))
    else if (!canEnd(loop, members)) {
      endless.add(loop)
      if (!endless.has(loop.parent)) problems.push(neverEnds(loop, members))
    }
  }
  return problems
}

/** Whether some choice of outcomes gets through a pass without taking a back edge. */
function canEnd(loop: Loop, inFlowOrder: Vertex[]): boolean {
  const goesRound = new Set<Vertex>()
  for (const vertex of inFlowOrder.toReversed()) {
    const always = outcomesOf(vertex).every(({ arcs }) =>
      arcs.some(({ repeats, to }) => repeats === loop || goesRound.has(to)),
    )
    if (always) goesRound.add(vertex)
  }
  return !goesRound.has(loop.entry)
}

function severalEntries({ entry, otherEntries }: Loop): Problem {
  const names = quoted([entry, ...otherEntries].map(({ id }) => id))
  return error('invalid-definition', entry.id, {
    en: `A cycle must have one entry node, but this one is entered at ${names.en}.`,
    zh: `循环只能有一个入口节点，而此循环可从${names.zh}进入。`,
  })
}

function neverEnds(loop: Loop, members: Vertex[]): Problem {
  const names = quoted(members.map(({ id }) => id))
  const backEdges = members.flatMap(({ outgoing }) => outgoing.filter(({ repeats }) => repeats === loop))
  const { id } = loop.entry
  return error(
    'endless-cycle',
    undefined,
    {
      en: `The cycle through ${names.en} never ends: every pass goes back to “${id}”. Add a branch that leaves it.`,
      zh: `经过${names.zh}的循环永远不会结束：每一轮都会回到“${id}”。请添加一个能跳出循环的分支。`,
    },
    {
      nodeIds: members.map((member) => member.id),
      fix: fixWith(
        { en: `Stop going back to “${id}”`, zh: `删除回到“${id}”的连线` },
        backEdges.map(({ edge }) => removeEdge(edge)),
      ),
    },
  )
}

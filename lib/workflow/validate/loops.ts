import { outcomesOf } from '../analysis/outcomes'
import type { Loop, Vertex } from '../graph'
import type { Context } from './context'
import { removeEdge } from './fixes'
import { error, fixWith, type Problem, quoted } from './problem'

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

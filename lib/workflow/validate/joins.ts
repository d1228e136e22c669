import type { Phrase } from '@/lib/base/language'
import { needsAllEdges, type Stall } from '../analysis/choices'
import type { Vertex } from '../graph'
import type { Context } from './context'
import { error, fixWith, type Problem, warning } from './problem'

export function checkJoins({ graph, flow, choices }: Context): Problem[] {
  // What runs after a cycle with several entries is not defined, and that cycle is an error already.
  const tangled = graph.loops
    .filter(({ otherEntries }) => otherEntries.length > 0)
    .flatMap(({ members }) => [...members])
  return flow.order.filter(needsAllEdges).flatMap((join) => {
    const stall = choices.stalls.get(join)
    if (stall === null || tangled.some((member) => member === join || flow.leadsTo(member, join))) return []
    const { id } = join
    const fix = fixWith({ en: 'Wait only for the arms that run', zh: '只等待实际运行的分支' }, [
      { op: 'update_node', id, set: { join: 'auto' } },
    ])
    if (stall) return error('join-can-stall', id, describe(join, stall), { field: 'join', fix })
    const message = {
      en: `The join “${id}” was not checked: its workflow has too many combinations of branches. It fails the run if only some of its edges arrive.`,
      zh: `汇合节点“${id}”未作检查：工作流的分支组合过多。若只有部分入线到达，运行将失败。`,
    }
    return warning('join-not-checked', id, message, { field: 'join', fix })
  })
}

function describe({ id }: Vertex, { arrives, skipped, cause }: Stall): Phrase {
  const [came, missed] = [arrives.from.id, skipped.from.id]
  const when = describeCause(cause)
  return {
    en: `“${id}” waits for all of its edges, but ${when.en}, the edge from “${came}” arrives and one from “${missed}” never does.`,
    zh: `“${id}”要等待所有入线，但${when.zh}，来自“${came}”的连线会到达，而来自“${missed}”的连线永远不会到达。`,
  }
}

function describeCause(cause: Stall['cause']): Phrase {
  if (!cause) return { en: 'with some choice of branches', zh: '在某些分支组合下' }
  const { id } = cause.vertex
  const label = cause.outcome.arcs[0]?.edge.label
  return {
    label: { en: `when “${id}” takes “${label}”`, zh: `当“${id}”选择“${label}”时` },
    otherwise: { en: `when “${id}” takes its unlabelled edge`, zh: `当“${id}”选择未标注的连线时` },
    fails: { en: `when “${id}” fails`, zh: `当“${id}”失败时` },
    finishes: { en: `when “${id}” succeeds`, zh: `当“${id}”成功时` },
  }[cause.outcome.kind]
}

import { GATE_LABELS, gateArcs } from '../gates'
import type { Arc, Vertex } from '../graph'
import { findNodeType, isErrorEdge, isGate, isRouter } from '../vocabulary'

/** One way for a step to end without failing the run. */
export interface Outcome {
  kind: 'finishes' | 'fails' | 'label' | 'otherwise'
  arcs: Arc[]
}

/** Mirrors the scheduler's routing. A type that this release does not know is taken to route by its labels. */
export function outcomesOf({ node, outgoing }: Vertex): Outcome[] {
  const failing = outgoing.filter(({ edge }) => isErrorEdge(edge, node))
  const others = failing.length > 0 ? outgoing.filter(({ edge }) => !isErrorEdge(edge, node)) : outgoing
  const outcomes: Outcome[] = []
  if (isGate(node)) {
    for (const verdict of GATE_LABELS) {
      const arcs = gateArcs(others, verdict)
      if (arcs.length > 0 || verdict === 'green')
        outcomes.push({ kind: arcs[0]?.edge.label ? 'label' : 'finishes', arcs })
    }
  } else if (others.length > 0 && (isRouter(node) || !findNodeType(node))) {
    const byLabel = new Map<string | null, Arc[]>()
    for (const arc of others) {
      const label = arc.edge.label ?? null
      if (!byLabel.get(label)?.push(arc)) byLabel.set(label, [arc])
    }
    for (const [label, arcs] of byLabel) {
      if (label !== null) outcomes.push({ kind: 'label', arcs })
      else outcomes.push({ kind: 'otherwise', arcs: isRouter(node) ? arcs.slice(0, 1) : arcs })
    }
  } else outcomes.push({ kind: 'finishes', arcs: others })
  if (failing.length > 0) outcomes.push({ kind: 'fails', arcs: failing })
  return outcomes
}

import type { Definition } from '../definition'
import { applyOps } from './apply'
import { opsBetween } from './diff'
import { Draft } from './draft'
import type { Op } from './ops'

/** Operations that lead from the result of `ops` back to `before`, with its lists in the same order. */
export function invertOps(before: Definition, ops: Op[]): Op[] {
  const after = applyOps(before, ops)
  const renames = ops.filter((op) => op.op === 'rename_node')
  if (renames.length === 0) return opsBetween(after, before)
  // Undone as renames, so that what others have connected to the node since then follows it.
  const draft = new Draft(after)
  const undone: Op[] = []
  for (const { id, to } of renames.reverse()) {
    if (!draft.has(to) || draft.has(id)) continue
    const back: Op = { op: 'rename_node', id: to, to: id }
    draft.apply(back)
    undone.push(back)
  }
  return [...undone, ...opsBetween(draft.definition(), before)]
}

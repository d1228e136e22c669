import { z } from 'zod'
import { edgeSchema, nodeSchema, positionSchema, type WorkflowEdge } from '../definition'

const id = nodeSchema.shape.id
/** `set` stores each value as given, `null` too. `unset` takes keys away. */
const change = { set: z.record(z.string(), z.unknown()), unset: z.array(z.string()).optional() }
/** Where in the file's list to put it, so that an undo restores the order too. Without it, last. */
const index = z.int().min(0).optional()
/** Allows a second node with one id, or a second edge with the same ends and label, which an undo may have to put back. */
const duplicate = z.boolean().optional()
/** `label` may be left out when only one edge joins the two nodes; `null` means the unlabelled one. */
const edge = { from: id, to: id, label: z.string().nullish() }

export const opSchema = z.discriminatedUnion('op', [
  z.strictObject({ op: z.literal('add_node'), node: nodeSchema, index, duplicate }),
  z.strictObject({ op: z.literal('update_node'), id, ...change }),
  z.strictObject({ op: z.literal('replace_text'), id, field: z.string(), old: z.string(), new: z.string() }),
  z.strictObject({ op: z.literal('rename_node'), id, to: id }),
  z.strictObject({ op: z.literal('move_node'), id, position: positionSchema }),
  z.strictObject({ op: z.literal('remove_node'), id }),
  z.strictObject({ op: z.literal('add_edge'), edge: edgeSchema, index, duplicate }),
  z.strictObject({ op: z.literal('update_edge'), ...edge, ...change }),
  z.strictObject({ op: z.literal('remove_edge'), ...edge }),
  z.strictObject({ op: z.literal('update_workflow'), ...change }),
])

export type Op = z.infer<typeof opSchema>
export type OpOf<Name extends Op['op']> = Extract<Op, { op: Name }>

/** How an operation names this edge and no other. */
export function addressOf({ from, to, label }: WorkflowEdge): {
  from: string
  to: string
  label: string | null
} {
  return { from, to, label: label ?? null }
}

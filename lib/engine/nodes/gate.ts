import type { JsonObject } from '@/lib/base/json'
import { checkList } from '@/lib/report/gates/list-gate'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { judge } from '@/lib/workflow/gate-result'
import type { NodeOf } from '@/lib/workflow/node-types'
import { titleOf } from '@/lib/workflow/translations'
import type { Work } from './work'

export function gate(node: NodeOf<'gate'>, inputs: JsonObject): Work {
  const { failed, ...findings } = checkList(node.over, node.assert, inputs)
  const result = judge({ id: node.id, title: titleOf(node as WorkflowNode, node.id) }, findings)
  const { verdict, checked } = result
  return { kind: 'pure', outputs: { [node.id]: { verdict, checked, failed } }, gate: result }
}

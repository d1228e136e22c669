import type { JsonObject } from '@/lib/base/json'
import { getDraft } from '@/lib/engine/library/workflows'
import { builtInTools } from '@/lib/engine/tools/registry'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import type { AgentTool } from '../tools'

/** Listed by what is harmless, so that a new tool or node type is asked about until it is added. */
const HARMLESS_TOOLS = ['workflow.create', 'workflow.edit', 'triage.start']
const HARMLESS_NODES = ['ask', 'set', 'branch', 'loop', 'wait', 'note', 'report', 'llm']

/** Whether the call may change another system. A test may: a draft can wrap any tool or request. */
export async function needsConfirmation(
  tool: AgentTool,
  { workflowId, nodeId }: JsonObject,
): Promise<boolean> {
  if (tool.readOnly || HARMLESS_TOOLS.includes(tool.name)) return false
  if (tool.name !== 'workflow.test' || typeof workflowId !== 'string') return true
  const { nodes } = (await getDraft(workflowId)).definition
  return !nodes.filter(({ id }) => !nodeId || id === nodeId).every(isHarmless)
}

function isHarmless(node: WorkflowNode): boolean {
  const type = typeOf(node)
  return type === 'tool'
    ? builtInTools().some(({ name }) => name === node.tool_name)
    : HARMLESS_NODES.includes(type)
}

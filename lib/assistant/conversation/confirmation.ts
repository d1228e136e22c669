import type { JsonObject } from '@/lib/base/json'
import { getDraft } from '@/lib/engine/library/workflows'
import { builtInTools } from '@/lib/engine/tools/registry'
import { typeOf, type WorkflowNode } from '@/lib/workflow/definition'
import { findNodeType } from '@/lib/workflow/vocabulary'
import type { AgentTool } from '../tools'

/** Listed by what is harmless, so that a new tool is asked about until it is added. */
const HARMLESS_TOOLS = ['workflow.create', 'workflow.edit', 'triage.start']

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
    : findNodeType(node)?.reach === 'inside'
}

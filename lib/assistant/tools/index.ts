import { mcpTools } from '@/lib/engine/tools/mcp/tools'
import { type Actor, hasRole } from '@/lib/platform/accounts/roles'
import type { AgentTool } from './agent-tool'
import { deviceTools } from './device-tools'
import { INTEL_TOOLS } from './intel-tools'
import { NODE_TYPES_TOOL } from './node-types-tool'
import { REPORT_TOOL } from './report-tool'
import { RUN_TOOLS } from './run-tools'
import { SKILL_TOOL } from './skill-tool'
import { asAgentTool } from './supplied-tools'
import { WORKFLOW_TOOLS } from './workflow-tools'

export type { AgentContext, AgentTool } from './agent-tool'

/** None of them publishes, and none answers or closes a question: those are for people. */
export const OWN_TOOLS = [
  ...WORKFLOW_TOOLS,
  NODE_TYPES_TOOL,
  ...INTEL_TOOLS,
  ...RUN_TOOLS,
  REPORT_TOOL,
  SKILL_TOOL,
]

/** The tools that the actor's role allows. No MCP server is contacted. */
export async function toolsFor(actor: Actor): Promise<AgentTool[]> {
  return [...OWN_TOOLS, ...(await deviceTools()), ...(await mcpTools()).map(asAgentTool)].filter(({ role }) =>
    hasRole(actor, role),
  )
}

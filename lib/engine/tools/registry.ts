import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { describeIssue } from '@/lib/base/parse-with'
import { lookUp } from '@/lib/evidence/intel/look-up'
import { canonicalId } from '@/lib/evidence/model/ids'
import { ROLES, type Role } from '@/lib/platform/accounts/roles'
import { INTELLIGENCE_OUTPUTS, TRIAGE_TOOLS } from '@/lib/triage/tools/triage-tools'
import { DEDUPE_TOOL } from './dedupe'
import { findMcpTool, mcpTools } from './mcp/tools'
import { defineTool, invalidArguments, type Tool, type ToolContext, WORKFLOW_ROLE } from './tool'

/** It needs no run, so agents use it too. */
export const LOOK_UP_TOOL = {
  name: 'intel.look_up',
  description: { en: 'Asks the intelligence sources about one vulnerability.', zh: '向情报源查询一个漏洞。' },
  args: z.object({ vulnerability_id: z.string() }),
  outputs: INTELLIGENCE_OUTPUTS,
  run: ({ vulnerability_id: id }: { vulnerability_id: string }) => lookUp(canonicalId(id)),
}

/** The built-in tools. */
export const TOOLS: Tool[] = [defineTool(LOOK_UP_TOOL), ...TRIAGE_TOOLS, DEDUPE_TOOL]

export type CallTool = (name: string, args: JsonObject, context: ToolContext) => Promise<unknown>

function allows(role: Role, tool: Tool): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(tool.role ?? 'viewer')
}

/** The built-in tools, and those of the MCP servers that `role` may use. */
export async function installedTools(role: Role = WORKFLOW_ROLE): Promise<Tool[]> {
  return [...TOOLS, ...(await mcpTools()).filter((tool) => allows(role, tool))]
}

export async function findTool(name: string, role: Role = WORKFLOW_ROLE): Promise<Tool> {
  const tool = TOOLS.find((each) => each.name === name) ?? (await findMcpTool(name))
  if (!tool) {
    throw new AppError('tool-not-found', { en: `There is no tool “${name}”.`, zh: `工具“${name}”不存在。` })
  }
  if (allows(role, tool)) return tool
  throw new AppError('forbidden', {
    en: `The tool “${name}” is for admins only, so neither editors nor workflows can use it.`,
    zh: `工具“${name}”仅限管理员使用，编辑者和工作流均无法调用。`,
  })
}

export const callTool: CallTool = async (name, args, context) => {
  const tool = await findTool(name, context.role)
  const parsed = tool.args.safeParse(args)
  if (parsed.success) return tool.run(parsed.data, context)
  throw invalidArguments(name, parsed.error.issues.map(describeIssue).join('; '))
}

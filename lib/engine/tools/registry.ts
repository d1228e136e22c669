import { AppError } from '@/lib/base/errors'
import { describeIssue } from '@/lib/base/parse-with'
import { plugins } from '@/lib/engine/plugins/plugin'
import { type CallTool, invalidArguments, type Tool, WORKFLOW_ROLE } from '@/lib/engine/plugins/tool'
import { ROLES, type Role } from '@/lib/platform/accounts/roles'
import { DEDUPE_TOOL } from './dedupe'
import { findMcpTool, mcpTools } from './mcp/tools'

export function builtInTools(): Tool[] {
  return [...plugins().flatMap(({ tools = [] }) => tools), DEDUPE_TOOL]
}

function allows(role: Role, tool: Tool): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(tool.role ?? 'viewer')
}

/** The built-in tools, and those of the MCP servers that `role` may use. */
export async function installedTools(role: Role = WORKFLOW_ROLE): Promise<Tool[]> {
  return [...builtInTools(), ...(await mcpTools()).filter((tool) => allows(role, tool))]
}

export async function findTool(name: string, role: Role = WORKFLOW_ROLE): Promise<Tool> {
  const tool = builtInTools().find((each) => each.name === name) ?? (await findMcpTool(name))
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

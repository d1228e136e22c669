import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { JsonObject } from '@/lib/base/json'
import { describeIssue } from '@/lib/base/parse-with'
import { lookUp } from '@/lib/intel/look-up'
import { canonicalId } from '@/lib/triage/ids'
import { DEDUPE_TOOL } from './dedupe'
import { defineTool, type Tool, type ToolContext } from './tool'
import { INTELLIGENCE_OUTPUTS, TRIAGE_TOOLS } from './triage-tools'

export const TOOLS: Tool[] = [
  defineTool({
    name: 'intel.look_up',
    description: {
      en: 'Asks the intelligence sources about one vulnerability.',
      zh: '向情报源查询一个漏洞。',
    },
    args: z.object({ vulnerability_id: z.string() }),
    outputs: INTELLIGENCE_OUTPUTS,
    run: ({ vulnerability_id: id }) => lookUp(canonicalId(id)),
  }),
  ...TRIAGE_TOOLS,
  DEDUPE_TOOL,
]

export type CallTool = (name: string, args: JsonObject, context: ToolContext) => Promise<unknown>

export const callTool: CallTool = async (name, args, context) => {
  const tool = TOOLS.find((each) => each.name === name)
  if (!tool) {
    throw new AppError('not-found', 'tool-not-found', {
      en: `There is no tool “${name}”.`,
      zh: `工具“${name}”不存在。`,
    })
  }
  const parsed = tool.args.safeParse(args)
  if (parsed.success) return tool.run(parsed.data, context)
  const causes = parsed.error.issues.map(describeIssue).join('; ')
  throw new AppError('invalid', 'invalid-arguments', {
    en: `The tool “${name}” cannot use its arguments. ${causes}`,
    zh: `工具“${name}”的参数有误。${causes}`,
  })
}

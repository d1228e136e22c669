import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { findPath, resolves } from '../skills/links'
import { readFrontMatter, SKILL_FILE } from '../skills/skill-files'
import { getSkill, skillSummaries } from '../skills/skills'
import { type AgentTool, defineAgentTool } from './agent-tool'

export const SKILL_TOOL: AgentTool = defineAgentTool({
  name: 'skill.load',
  description:
    'Gives a skill’s instructions, or one of its reference files. Load a skill when its description fits the task.',
  role: 'viewer',
  readOnly: true,
  args: z.object({
    name: z.string(),
    reference: z.string().nullish().describe('A path from the skill’s "references".'),
  }),
  async run({ name: asked, reference }) {
    const { name, paths, files, links } = await getSkill(asked)
    const references = paths.filter((each) => each !== SKILL_FILE)
    const path = reference ? findPath(paths, reference) : SKILL_FILE
    const file = files.find((each) => each.path === path)
    if (!file) {
      throw new AppError('reference-not-found', {
        en: `The skill “${name}” has no file “${reference}”. Its references: ${references.join(', ') || 'none'}.`,
        zh: `技能“${name}”中没有文件“${reference}”。现有参考文件：${references.join('、') || '无'}。`,
      })
    }
    const skills = await skillSummaries()
    const missing = links.filter((link) => link.file === path && !resolves(link, paths, skills))
    return {
      name,
      path,
      ...(path === SKILL_FILE ? { text: readFrontMatter(file.text).body, references } : { text: file.text }),
      ...(missing.length > 0 && { missingFiles: [...new Set(missing.map(({ target }) => target))] }),
    }
  },
})

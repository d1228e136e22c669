import { currentRules, RULES_FILE } from '@/lib/assistant/rules/rules'
import { unresolvedLinks } from '@/lib/assistant/rules/unresolved-links'
import { linksOf } from '@/lib/assistant/skills/links'
import { skillSummaries } from '@/lib/assistant/skills/skills'
import { tally } from '@/lib/workflow/gate-result'
import type { Check } from './check'

/** Front matter, comments and headings tell a model nothing to do. */
function holdsRules(text: string): boolean {
  const rest = text
    .replace(/^\s*---\n(?:[\w-]+:.*\n|[ \t].*\n)*---/, '')
    .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
    .replace(/^ {0,3}(?:#{1,6}(?:[ \t].*)?|```.*|.+\n=+[ \t]*)$/gm, '')
  return /\p{L}/u.test(rest)
}

export const RULES_CHECK: Check = {
  id: 'rules',
  title: { en: 'The rules say something', zh: '规则含有实际内容' },
  group: 'content',
  needsDatabase: true,
  async prove() {
    const rules = await currentRules()
    // Saving no text at all is how an admin takes the rules away.
    if (!rules?.text) return { absent: { en: 'There are no rules.', zh: '尚未设置规则。' } }
    const empty = {
      en: `Version ${rules.version} of ${RULES_FILE} has only headings, comments or blank lines.`,
      zh: `${RULES_FILE} 的版本 ${rules.version} 只有标题、注释或空行。`,
    }
    return tally([!holdsRules(rules.text) && empty])
  },
}

export const LINKS_CHECK: Check = {
  id: 'links',
  title: { en: 'Files that rules and skills point to exist', zh: '规则和技能引用的文件均存在' },
  group: 'content',
  needsDatabase: true,
  async prove() {
    const [rules, skills, broken] = await Promise.all([currentRules(), skillSummaries(), unresolvedLinks()])
    const links = [
      ...linksOf({ path: RULES_FILE, text: rules?.text ?? '' }),
      ...skills.flatMap((each) => each.links),
    ]
    if (links.length === 0) return { absent: { en: 'They point to no file.', zh: '未引用任何文件。' } }
    const failures = broken.map(({ skill, file, line, target }) => {
      const place = skill === null ? file : `${skill}/${file}`
      return {
        en: `${place}, line ${line}, points to “${target}”, which is not there.`,
        zh: `${place} 第 ${line} 行引用的“${target}”不存在。`,
      }
    })
    return { checked: links.length, failures }
  },
}

import { currentRules, RULES_FILE } from '@/lib/assistant/rules/rules'
import { unresolvedLinks } from '@/lib/assistant/rules/unresolved-links'
import { linksOf } from '@/lib/assistant/skills/links'
import { skillSummaries } from '@/lib/assistant/skills/skills'
import type { Phrase } from '@/lib/base/language'
import { definitionAt } from '@/lib/engine/library/workflows'
import { currentSetup } from '@/lib/engine/tools/setup'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { db } from '@/lib/platform/db/client'
import { listSecrets, openSecrets } from '@/lib/platform/secrets/secrets'
import { secretsOf } from '@/lib/workflow/analysis/node-values'
import type { Definition } from '@/lib/workflow/definition'
import { causeOf, tally } from '@/lib/workflow/gate-result'
import { nameOf } from '@/lib/workflow/translations'
import type { Setup } from '@/lib/workflow/validate/setup'
import { validate } from '@/lib/workflow/validate/validate'
import type { Check } from './check'

export async function publishedWorkflows(): Promise<{ id: string; load(): Promise<Definition> }[]> {
  const rows = await db().workflow.findMany({
    where: { archived: false },
    select: { id: true, publishedRevision: true },
    orderBy: { id: 'asc' },
  })
  return rows.flatMap(({ id, publishedRevision }) =>
    publishedRevision === null ? [] : { id, load: () => definitionAt(id, publishedRevision) },
  )
}

export const WORKFLOWS_CHECK: Check = {
  id: 'workflows',
  title: {
    en: 'Published workflows find their tools, models, secrets and sub-workflows',
    zh: '已发布工作流所用的工具、模型、密钥和子工作流均存在',
  },
  group: 'content',
  async prove() {
    const [workflows, setup] = await Promise.all([publishedWorkflows(), currentSetup()])
    if (workflows.length === 0) return { absent: { en: 'None is published.', zh: '没有已发布的工作流。' } }
    const [failures, faults]: [Phrase[], Phrase[]] = [[], []]
    for (const { id, load } of workflows) {
      try {
        const definition = await load()
        const name = nameOf(definition)
        for (const { en, zh } of await unresolvedIn(definition, setup))
          failures.push({ en: `${name.en} (${id}): ${en}`, zh: `${name.zh}（${id}）：${zh}` })
      } catch (error) {
        const { en, zh } = causeOf(error)
        faults.push({ en: `${id}: ${en}`, zh: `${id}：${zh}` })
      }
    }
    return { checked: workflows.length - faults.length, failures, faults }
  },
}

async function unresolvedIn(definition: Definition, setup: Setup): Promise<Phrase[]> {
  const problems = validate(definition, setup).filter(
    ({ severity, code }) => severity === 'error' || code.endsWith('-not-set-up'),
  )
  // A secret that is listed may still not open, once the installation's key has changed.
  const named = new Set(definition.nodes.flatMap(secretsOf).map(({ name }) => name))
  const stored = [...named].filter((name) => setup.secrets?.includes(name))
  const sealed = await Promise.all(stored.map((name) => whyNot(openSecrets([name]))))
  return [...problems.map(({ messageI18n }) => messageI18n), ...sealed.flat()]
}

function whyNot(attempt: Promise<unknown>): Promise<Phrase[]> {
  return attempt.then(
    () => [],
    (error: unknown) => [causeOf(error)],
  )
}

export const SECRETS_CHECK: Check = {
  id: 'secrets',
  title: { en: 'Secrets list the hosts that they may go to', zh: '密钥均已列出允许发往的主机' },
  group: 'content',
  async prove() {
    const secrets = await listSecrets(COMMAND_LINE)
    if (secrets.length === 0) return { absent: { en: 'No secret is stored.', zh: '尚未保存密钥。' } }
    return tally(
      secrets.map(
        ({ name, hosts }) =>
          hosts.length === 0 && {
            en: `The secret ${name} lists no hosts. Add them under Settings → Secrets.`,
            zh: `密钥 ${name} 未列出主机。请在“设置 → 密钥”中填写。`,
          },
      ),
    )
  },
}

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

import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { parseWith } from '@/lib/base/parse-with'
import type { Template } from '@/lib/engine/plugins/plugin'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { FORMAT_VERSION, readDefinition } from '@/lib/workflow/definition'
import type { Setup } from '@/lib/workflow/validate/setup'
import alertTriage from './built-in/alert-triage.json'
import askAndBranch from './built-in/ask-and-branch.json'
import { builtInWorkflows } from './built-ins'
import { withName } from './manage'
import { createWorkflow, type StoredWorkflow } from './workflows'

const BLANK: Template = {
  id: 'blank',
  name: { en: 'Blank', zh: '空白' },
  description: { en: 'One start node, and nothing else.', zh: '只有一个起始节点。' },
  definition: {
    formatVersion: FORMAT_VERSION,
    start: 'start',
    nodes: [
      {
        id: 'start',
        type: 'set',
        name: 'Start',
        nameI18n: { zh: '开始' },
        values: {},
        position: { x: 0, y: 0 },
      },
    ],
    edges: [],
  },
}

const EXAMPLES: Template[] = [
  {
    id: 'alert-triage',
    name: { en: 'Alert triage', zh: '告警研判' },
    description: {
      en: 'Takes alerts from a webhook, sets repeats aside, and asks an analyst.',
      zh: '通过 Webhook 接收告警，去除重复后交由分析员研判。',
    },
    definition: readDefinition(alertTriage),
  },
  {
    id: 'ask-and-branch',
    name: { en: 'Ask and branch', zh: '提问并分支' },
    description: {
      en: 'One question, with a path for yes, for no and for unknown.',
      zh: '一个问题，“是”“否”“未知”各有一条路径。',
    },
    definition: readDefinition(askAndBranch),
  },
]

export function listTemplates(): Template[] {
  return [BLANK, ...builtInWorkflows(), ...EXAMPLES]
}

const choiceSchema = z.object({ template: z.string(), name: z.string().nullish() })

/** `choice` is `{template, name?}`. */
export async function createFromTemplate(
  actor: Actor,
  choice: unknown,
  setup?: Setup,
): Promise<StoredWorkflow> {
  requireRole(actor, 'editor')
  const { template, name } = parseWith(choiceSchema, choice)
  const found = listTemplates().find(({ id }) => id === template)
  if (!found) {
    const ids = listTemplates().map(({ id }) => id)
    throw new AppError('template-not-found', {
      en: `There is no template “${template}”. There are ${ids.join(', ')}.`,
      zh: `模板“${template}”不存在。可用模板：${ids.join('、')}。`,
    })
  }
  return createWorkflow(actor, withName(found.definition, name), setup, {
    en: `Created from the template “${found.name.en}”`,
    zh: `从模板“${found.name.zh}”创建`,
  })
}

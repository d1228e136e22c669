import { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import { jsonEqual } from '@/lib/base/json'
import { parseWith } from '@/lib/base/parse-with'
import { plugins, type Template } from '@/lib/engine/plugins/plugin'
import { type Actor, requireRole } from '@/lib/platform/accounts/roles'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import { type Definition, FORMAT_VERSION, readDefinition } from '@/lib/workflow/definition'
import { diffDefinitions, differsInContent } from '@/lib/workflow/edits/diff'
import type { Setup } from '@/lib/workflow/validate/setup'
import alertTriage from './built-in/alert-triage.json'
import askAndBranch from './built-in/ask-and-branch.json'
import { appendDefinition, loadRevision } from './revisions'
import { lockWorkflow, type WorkflowState } from './store'
import { createWorkflow, definitionAt, type StoredWorkflow, withName } from './workflows'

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

export function builtInWorkflows(): Template[] {
  return plugins().flatMap(({ workflows = [] }) => workflows)
}

/** Adds each built-in workflow, and brings it up to this release unless someone has edited it. */
export async function installBuiltIns(
  shipped: Pick<Template, 'id' | 'definition'>[] = builtInWorkflows(),
): Promise<void> {
  for (const { id, definition: release } of shipped) {
    await db().$transaction(async (tx) => {
      await lockWorkflow(tx, id)
      const stored = await tx.workflow.findUnique({ where: { id } })
      if (stored && (await isEdited(tx, id, stored))) return
      const head = stored && (await loadRevision(id, stored.revision, tx))
      const definition = head ? withPositionsOf(head.definition, release) : release
      if (head && jsonEqual(head.definition, definition)) return
      if (!stored) await tx.workflow.create({ data: { id, revision: 1 } })
      const summary = stored
        ? { en: 'Updated by a new release', zh: '随新版本更新' }
        : { en: 'Installed with Paicha', zh: '随 Paicha 安装' }
      const revision = await appendDefinition(tx, id, ENGINE, head, { definition, summary })
      const data = { publishedRevision: revision, shippedRevision: revision }
      await tx.workflow.updateMany({ where: { id }, data })
      await audit(tx, ENGINE, 'workflow.shipped', id, { revision })
    })
  }
}

/** By content: arranging the nodes, or an edit that was undone, must not cut a workflow off from releases. */
async function isEdited(tx: Transaction, id: string, stored: WorkflowState): Promise<boolean> {
  const { shippedRevision, revision, publishedRevision } = stored
  if (shippedRevision === null) return true
  for (const inUse of new Set([revision, publishedRevision ?? revision])) {
    if (inUse === shippedRevision) continue
    const diff = diffDefinitions(
      await definitionAt(id, shippedRevision, tx),
      await definitionAt(id, inUse, tx),
    )
    if (differsInContent(diff)) return true
  }
  return false
}

function withPositionsOf(arranged: Definition, release: Definition): Definition {
  const positions = new Map(arranged.nodes.map(({ id, position }) => [id, position]))
  const nodes = release.nodes.map((node) => {
    const position = positions.get(node.id)
    return position ? { ...node, position } : node
  })
  return { ...release, nodes }
}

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

import { jsonEqual } from '@/lib/base/json'
import { plugins, type Template } from '@/lib/engine/plugins/plugin'
import { audit, ENGINE } from '@/lib/platform/db/audit'
import { db, type Transaction } from '@/lib/platform/db/client'
import type { Definition } from '@/lib/workflow/definition'
import { diffDefinitions, differsInContent } from '@/lib/workflow/edits/diff'
import { appendDefinition, loadRevision } from './revisions'
import { lockWorkflow, type WorkflowState } from './store'
import { definitionAt } from './workflows'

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

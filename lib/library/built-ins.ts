import { jsonEqual } from '@/lib/base/json'
import { audit, ENGINE } from '@/lib/db/audit'
import { db } from '@/lib/db/client'
import { type Definition, readDefinition } from '@/lib/workflow/definition'
import vulnTriage from './built-in/vuln-triage.json'
import { definitionAt, lockWorkflow } from './workflows'

export const VULN_TRIAGE = 'vuln-triage'

export const BUILT_INS: Record<string, Definition> = { [VULN_TRIAGE]: readDefinition(vulnTriage) }

/** Adds each built-in workflow, and brings it up to this release unless someone has edited it. */
export async function installBuiltIns(shipped: Record<string, Definition> = BUILT_INS): Promise<void> {
  for (const [id, definition] of Object.entries(shipped)) {
    await db().$transaction(async (tx) => {
      await lockWorkflow(tx, id)
      const stored = await tx.workflow.findUnique({ where: { id } })
      if (stored && stored.shippedRevision !== stored.revision) return
      if (stored && jsonEqual(await definitionAt(id, stored.revision, tx), definition)) return
      const revision = (stored?.revision ?? 0) + 1
      const numbers = { revision, publishedRevision: revision, shippedRevision: revision }
      await tx.workflow.upsert({ where: { id }, create: { id, ...numbers }, update: numbers })
      await tx.workflowRevision.create({
        data: {
          workflowId: id,
          revision,
          definitionJson: JSON.stringify(definition),
          authorName: ENGINE.name,
        },
      })
      await audit(tx, ENGINE, 'workflow.shipped', id, { revision })
    })
  }
}

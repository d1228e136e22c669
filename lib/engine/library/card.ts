import { z } from 'zod'
import { phraseSchema } from '@/lib/base/schemas'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { type Definition, WORKFLOW_KINDS } from '@/lib/workflow/definition'
import { describeWorkflow, nameOf } from '@/lib/workflow/translations'

/** What a list shows of a workflow. */
const workflowCardSchema = z.object({
  name: phraseSchema,
  description: phraseSchema,
  kind: z.enum(WORKFLOW_KINDS),
  nodeCount: z.number(),
})
export type Card = z.infer<typeof workflowCardSchema>

/** `rules` is the version of the rules that made it. */
export const storedCard = jsonColumn(
  'Workflow.cardJson',
  workflowCardSchema.extend({ rules: z.string().optional() }),
)

export function cardColumns(id: string, definition: Definition): { cardJson: string; searchText: string } {
  const card: Card = {
    name: nameOf(definition),
    description: describeWorkflow(definition),
    kind: definition.kind ?? 'operational',
    nodeCount: definition.nodes.length,
  }
  const texts = new Set([id, card.name.en, card.name.zh, card.description.en, card.description.zh])
  return {
    cardJson: storedCard.write({ ...card, rules: rulesVersion() }),
    searchText: searchable([...texts].join(' ')),
  }
}

/** Folds case and width, and drops what a text column cannot hold. */
export function searchable(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{Cc}\p{Cs}]/gu, ' ')
}

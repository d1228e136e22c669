import { z } from 'zod'
import type { Phrase } from '@/lib/base/language'
import { phraseSchema } from '@/lib/base/schemas'
import { rulesVersion } from '@/lib/platform/config/rules-version'
import { jsonColumn } from '@/lib/platform/db/json-column'
import { type Definition, WORKFLOW_KINDS } from '@/lib/workflow/definition'
import { phraseOf, titleOf } from '@/lib/workflow/translations'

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

export function nameOf(definition: Definition): Phrase {
  // Flocks files may have only an `id`, and keep the Chinese beside the name.
  const given = textOf(definition.name) ?? textOf(definition.id)
  const { en, zh } = titleOf(
    { name: given, nameI18n: definition.nameI18n ?? chinese(definition.nameCn) },
    'Untitled workflow',
  )
  return { en, zh: !given && zh === en ? '未命名工作流' : zh }
}

export function cardColumns(id: string, definition: Definition): { cardJson: string; searchText: string } {
  const card: Card = {
    name: nameOf(definition),
    description: phraseOf(definition.description ?? '', chinese(definition.description_cn)),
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

function textOf(value: unknown): string | null {
  return typeof value === 'string' && value.trim() ? value : null
}

function chinese(value: unknown): { zh: string } | null {
  const zh = textOf(value)
  return zh ? { zh } : null
}

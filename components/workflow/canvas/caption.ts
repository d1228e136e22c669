import { type Phrase, verbatim } from '@/lib/base/language'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { phraseOf, titleOf, translationsSchema } from '@/lib/workflow/translations'

/** A node's name. A question without one goes by its prompt, and a note by its text. */
export function captionOf(node: WorkflowNode): Phrase {
  const { type, name, text, prompt, promptI18n } = node
  if (type === 'note') return verbatim(typeof text === 'string' ? text : '')
  if (type !== 'ask' || name || typeof prompt !== 'string' || !prompt.trim()) return titleOf(node, node.id)
  return phraseOf(prompt, translationsSchema.safeParse(promptI18n).data)
}

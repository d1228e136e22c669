import type { ReactNode } from 'react'
import type { Labelling } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { type JsonObject, parseExactNumber } from '@/lib/base/json'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { Form, FormField } from '@/lib/workflow/form'
import type { FieldType } from '@/lib/workflow/nodes/people'

export type DraftValue = string | boolean | object

/** A half-written answer, by field key. A field that has not been touched is absent. */
export type Draft = Partial<Record<string, DraftValue>>

/** How a plugin's type of field is filled in and shown. */
export interface FieldView {
  input(props: Labelling & { value: unknown; onChange(value: DraftValue): void }): ReactNode
  /** Of an answer, or of a draft. */
  summary(value: unknown): ReactNode
  toAnswer(value: DraftValue, form: Form, draft: Draft): Promise<Outcome<unknown>>
  toDraft(answer: unknown, form: Form): DraftValue
}

export type FieldViews = Partial<Record<FieldType, FieldView>>

export function valueIn(draft: Draft, key: string): DraftValue | undefined {
  return Object.hasOwn(draft, key) ? draft[key] : undefined
}

/** Numbers are text while they are being typed. */
function matches(condition: FormField['showWhen'], draft: Draft): boolean {
  return condition !== null && String(valueIn(draft, condition.key)) === String(condition.equals)
}

export function isNeeded(field: FormField, draft: Draft): boolean {
  return field.required || matches(field.requiredWhen, draft)
}

/** A field that is needed is never hidden, or the question could not be answered. */
export function shownFields({ fields }: Form, draft: Draft): FormField[] {
  return fields.filter((field) => !field.showWhen || matches(field.showWhen, draft) || isNeeded(field, draft))
}

/** The answer that a draft stands for. What is hidden is left out, so only what was seen is sent. */
export async function answerOf(form: Form, draft: Draft, views: FieldViews): Promise<Outcome<JsonObject>> {
  const entries: [string, unknown][] = []
  for (const field of shownFields(form, draft)) {
    const value = valueIn(draft, field.key) ?? field.suggestion
    // Untouched wording is no answer: the report then words it afresh from the final verdict.
    if (value === null || value === '' || (value === field.suggestion && !isNeeded(field, draft))) continue
    const plugged = await views[field.type]?.toAnswer(value, form, draft)
    if (plugged) {
      if (!plugged.ok) return plugged
      entries.push([field.key, plugged.value])
    } else if (field.type === 'file')
      entries.push([field.key, (value as AttachmentLink[]).map(({ id }) => id)])
    else entries.push([field.key, field.type === 'number' ? parseExactNumber(String(value)) : value])
  }
  return { ok: true, value: Object.fromEntries(entries) }
}

import type { Outcome } from '@/components/ui/outcome'
import type { JsonObject } from '@/lib/base/json'
import { parseExactNumber } from '@/lib/base/json'
import type { AttachmentLink } from '@/lib/engine/questions/attachments'
import type { HostInput } from '@/lib/triage/rules/host-input/host-row'
import type { Form, FormField } from '@/lib/workflow/form'

export interface HostsDraft {
  picked: HostInput[]
  text: string
}

export type DraftValue = string | boolean | HostsDraft | AttachmentLink[]

/** A half-written answer, by field key. A field that has not been touched is absent. */
export type Draft = Partial<Record<string, DraftValue>>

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
export async function answerOf(
  form: Form,
  draft: Draft,
  readHosts: (text: string) => Promise<Outcome<{ hosts: HostInput[] }>>,
): Promise<Outcome<JsonObject>> {
  const entries: [string, unknown][] = []
  for (const field of shownFields(form, draft)) {
    const value = valueIn(draft, field.key) ?? field.suggestion
    // Untouched wording is no answer: the report then words it afresh from the final verdict.
    if (value === null || value === '' || (value === field.suggestion && !isNeeded(field, draft))) continue
    if (field.type === 'hosts') {
      const { picked, text } = value as HostsDraft
      const pasted = text.trim() ? await readHosts(text) : null
      if (pasted && !pasted.ok) return pasted
      // A tick says that the host is fixed, and not that it still runs the version in the table.
      const isFixed =
        form.topic === 'remediation' &&
        form.fields.some(({ type, key }) => type === 'finding' && draft[key] === 'yes')
      const ticked = isFixed ? picked.map(({ version: _, ...row }) => row) : picked
      entries.push([field.key, [...ticked, ...(pasted?.value.hosts ?? [])]])
    } else if (field.type === 'file')
      entries.push([field.key, (value as AttachmentLink[]).map(({ id }) => id)])
    else entries.push([field.key, field.type === 'number' ? parseExactNumber(String(value)) : value])
  }
  return { ok: true, value: Object.fromEntries(entries) }
}

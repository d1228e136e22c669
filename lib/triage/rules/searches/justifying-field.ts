import type { Form, FormField } from '@/lib/workflow/form'

/** Where a "no" accounts for hits. A question with no field for it, as in release 0.1.0, uses its notes. */
export function findJustifyingField({ fields }: Form): FormField | undefined {
  const texts = fields.filter(({ type }) => type === 'text')
  return texts.find(({ key }) => key === 'justification') ?? texts.find(({ key }) => key === 'notes')
}

import { z } from 'zod'
import { type Language, type Phrase, verbatim } from '@/lib/base/language'
import { isSearchTopic } from '@/lib/triage/rules/searches/objections'
import type { Form, FormField } from '@/lib/workflow/form'

// What writing and reading a form share. A row is known by the words in it, so rows may be sorted or added.

export interface AskedForm {
  nodeId: string
  form: Form
}

export const SHEET_NAMES = {
  flaws: { en: 'Reply', zh: '反馈表' },
  hosts: { en: 'Hosts', zh: '涉及主机' },
  details: { en: 'Further questions', zh: '深入核查' },
} satisfies Record<string, Phrase>

export const FACT_LABELS = {
  unit: { en: 'Unit', zh: '填报单位' },
  due: { en: 'Due', zh: '反馈时限' },
  name: { en: 'Filled in by', zh: '填报人' },
  phone: { en: 'Telephone', zh: '联系电话' },
} satisfies Record<string, Phrase>

export const HEADINGS = {
  flaw: { en: 'Vulnerability', zh: '漏洞' },
  versions: { en: 'Product and affected versions', zh: '产品及受影响版本' },
  fixedIn: { en: 'Fixed in', zh: '修复版本' },
  conditions: { en: 'Conditions', zh: '利用条件' },
  record: { en: 'On record', zh: '已有记录' },
  lead: { en: 'Are you affected?', zh: '是否受影响' },
  question: { en: 'Question', zh: '核查事项' },
  hint: { en: 'Hint', zh: '提示' },
  answer: { en: 'Answer', zh: '核查结论' },
  justification: { en: 'Why none is affected', zh: '判定不受影响的理由' },
  checked: { en: 'What was examined, and when', zh: '核查内容及时间' },
  hosts: { en: 'Which hosts', zh: '涉及哪些主机' },
  notes: { en: 'Notes', zh: '补充说明' },
} satisfies Record<string, Phrase>
export type Heading = keyof typeof HEADINGS

/** The columns that a clerk fills in. */
export const ANSWER_COLUMNS = ['lead', 'answer', 'justification', 'checked', 'hosts', 'notes'] as const
export type AnswerColumn = (typeof ANSWER_COLUMNS)[number]

const formRowSchema = z.object({
  /** Its words under "Question". `null` for the question on the first sheet. */
  label: z.string().nullable(),
  /** The field that each of its cells fills, as `fieldKey` writes it. */
  keys: z.partialRecord(z.enum(ANSWER_COLUMNS), z.string()),
})
export type FormRow = z.infer<typeof formRowSchema>

/** Starts each cell of the hidden sheet that says what the form was made for. JSON follows. */
export const MANIFEST_MARK = 'paicha-reply:'

export const formIdentitySchema = z.object({
  noticeId: z.string().nullable(),
  unitId: z.uuid(),
  unitName: z.string(),
  madeAt: z.iso.datetime(),
})
export type FormIdentity = z.infer<typeof formIdentitySchema>

export const flawIdentitySchema = z.object({
  runId: z.uuid(),
  /** A digest of what the unit was asked to look for. */
  basis: z.string(),
  /** A digest of the hosts that went out on it. */
  sentHosts: z.string().optional(),
  /** Its words under "Vulnerability". */
  label: z.string(),
  /** What else a clerk may type there. The first is the shortest way to name it. */
  names: z.array(z.string()),
  rows: z.array(formRowSchema),
})
export type FlawIdentity = z.infer<typeof flawIdentitySchema>

export function fieldKey(nodeId: string, { key }: FormField): string {
  return `${nodeId}/${key}`
}

/** The field that the Hosts sheet fills: the asset question's, or else the first. */
export function tableField(asked: AskedForm[]): string | null {
  const keys = (forms: AskedForm[]): string[] =>
    forms.flatMap(({ nodeId, form }) =>
      form.fields.filter(({ type }) => type === 'hosts').map((field) => fieldKey(nodeId, field)),
    )
  return keys(asked.filter(({ form }) => form.topic === 'asset'))[0] ?? keys(asked)[0] ?? null
}

export function cellFields({ nodeId, form }: AskedForm, table: string | null): FormField[] {
  // A form shows no hits, so it cannot account for them: the analyst who imports it does.
  const isAboutHits = ({ key, required, requiredWhen }: FormField): boolean =>
    key === 'justification' && isSearchTopic(form.topic) && !required && !requiredWhen
  return form.fields.filter(
    (field) => field.type !== 'file' && fieldKey(nodeId, field) !== table && !isAboutHits(field),
  )
}

export interface LaidRow extends FormRow {
  form: Form
  /** The field that it asks. */
  field: FormField
}

/** A row for each question, with its usual fields beside it. Any other field gets a row of its own. */
export function layRows(asked: AskedForm[], language: Language): LaidRow[] {
  const table = tableField(asked)
  const lead = asked.find(({ form }) => form.topic === 'asset')
  const rows = asked.flatMap((each): LaidRow[] => {
    const { nodeId, form } = each
    const rest = new Set(cellFields(each, table))
    const take = (fits: (field: FormField) => boolean): FormField | undefined => {
      const field = [...rest].find(fits)
      if (field) rest.delete(field)
      return field
    }
    const text = (wanted: string): FormField | undefined =>
      take(({ type, key }) => type === 'text' && key === wanted)
    const field = take(({ type }) => type === 'finding')
    if (!field) return []
    const fields = {
      ...(each === lead
        ? { lead: field, justification: text('justification') }
        : { answer: field, hosts: take(({ type }) => type === 'hosts') }),
      checked: text('checked'),
      notes: text('notes'),
    }
    const keys = Object.entries(fields).flatMap(([column, one]) =>
      one ? [[column, fieldKey(nodeId, one)]] : [],
    )
    const about = form.topic ? verbatim('') : { en: `${form.prompt.en} `, zh: form.prompt.zh }
    return [
      { form, field, label: each === lead ? null : form.prompt[language], keys: Object.fromEntries(keys) },
      ...[...rest].map((other) => ({
        form,
        field: other,
        label: about[language] + other.label[language],
        keys: { answer: fieldKey(nodeId, other) },
      })),
    ]
  })
  // Numbered, so that no two are alike.
  let number = 0
  return rows.map((row) => ({ ...row, label: row.label === null ? null : `(${++number}) ${row.label}` }))
}

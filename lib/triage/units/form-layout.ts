import type { Language, Phrase } from '@/lib/base/language'
import type { Topic } from '@/lib/triage/rules/case'
import type { Form, FormField } from '@/lib/workflow/form'

// A unit's questions as cells. The last column ties each row to its field, so rows may be moved.

export interface AskedForm {
  nodeId: string
  form: Form
}

export interface FormRow {
  kind: 'title' | 'note' | 'question' | 'field'
  /** The label, the answer, a hint and the key. */
  cells: [string, string, string, string]
}

export const [ANSWER_COLUMN, KEY_COLUMN] = [1, 3]
export const FORM_MARK = 'paicha-form'

export const HOST_HEADINGS: Phrase[] = [
  { en: 'Host', zh: '主机' },
  { en: 'IP address', zh: 'IP 地址' },
  { en: 'Product', zh: '产品' },
  { en: 'Version', zh: '版本' },
  { en: 'Status', zh: '状态' },
  { en: 'Exposed', zh: '对外暴露' },
  { en: 'Owner', zh: '负责人' },
  { en: 'Date', zh: '日期' },
  { en: 'Justification', zh: '判定理由' },
]

export const HOST_INSTRUCTIONS = {
  en: 'One host a row. Status: affected, mitigated, fixed, not affected or unknown; blank is unknown. Exposed: yes, no or unknown. Date: YYYY-MM-DD. Give the version that runs now. An affected version that is fixed or not affected needs a justification.',
  zh: '每行一台主机。状态填：受影响、已缓解、已修复、不受影响或未知，留空即为未知。对外暴露填：是、否或未知。日期按 YYYY-MM-DD 填写。版本填现在运行的版本；版本在影响范围内而填已修复或不受影响的，须写明理由。',
}

const INSTRUCTIONS = {
  en: 'Answer in the yellow cells of column B, and list your hosts on the Hosts sheet. A blank cell is unknown, and never counts as “no”. If no host has run an affected version, only the question on assets needs an answer. Leave column D as it is.',
  zh: '请在 B 列浅黄色单元格中作答，并在“主机”工作表中列出涉及的主机。留空即为未知，不会被视为“否”。如确认没有主机运行过受影响版本，只需回答资产一题。请勿修改 D 列。',
}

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
  return form.fields.filter((field) => field.type !== 'file' && fieldKey(nodeId, field) !== table)
}

interface FormOptions {
  title: Phrase
  identity: string
  facts: [label: Phrase, value: string][]
  guidance: Record<Topic, Phrase[]>
  language: Language
}

export function formRows(
  asked: AskedForm[],
  { title, identity, facts, guidance, language }: FormOptions,
): FormRow[] {
  const line = (kind: FormRow['kind'], text: string): FormRow => ({ kind, cells: [text, '', '', ''] })
  const table = tableField(asked)
  return [
    { kind: 'title', cells: [title[language], '', '', identity] },
    ...facts.map(([label, value]) =>
      line('note', { en: `${label.en}: ${value}`, zh: `${label.zh}：${value}` }[language]),
    ),
    line('note', INSTRUCTIONS[language]),
    ...asked.flatMap((each, at): FormRow[] => {
      const { prompt, topic } = each.form
      const advice = topic && topic !== 'report' ? guidance[topic] : []
      return [
        line('question', `${at + 1}. ${prompt[language]}`),
        ...advice.map((text) => line('note', `· ${text[language]}`)),
        ...cellFields(each, table).map(
          (field): FormRow => ({
            kind: 'field',
            cells: [field.label[language], '', hintOf(field, language), fieldKey(each.nodeId, field)],
          }),
        ),
      ]
    }),
  ]
}

function hintOf({ type, options, hint, requiredWhen }: FormField, language: Language): string {
  const formats: Partial<Record<FormField['type'], Phrase>> = {
    finding: { en: 'Write yes, no or unknown.', zh: '填：是、否或不确定。' },
    flag: { en: 'Write yes or no.', zh: '填：是或否。' },
    date: { en: 'As YYYY-MM-DD.', zh: '按 YYYY-MM-DD 填写。' },
    hosts: { en: 'Host names, separated by commas.', zh: '填主机名，以逗号分隔。' },
  }
  const choices = options.map(({ label }) => label[language]).join(' / ')
  const needed = requiredWhen?.equals === 'no' ? { en: 'Needed with “no”.', zh: '答“否”时必填。' } : null
  return [formats[type]?.[language], choices, needed?.[language], hint?.[language]].filter(Boolean).join(' ')
}

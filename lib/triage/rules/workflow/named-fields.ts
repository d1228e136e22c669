import type { Phrase } from '@/lib/base/language'
import { SEARCH_TOPICS } from '@/lib/evidence/searches/model'
import type { Form } from '@/lib/workflow/form'
import { type AskField, NOTES_FIELD } from '@/lib/workflow/nodes/people'
import { TOPICS } from '../case'

/** A field that a triage's rules or its report read by its key. */
export interface NamedField {
  /** As the built-in triage has it. */
  field: AskField & { label: string; labelI18n: { zh: string } }
  /** The questions in which it is read. `null` is one with a finding and no topic. */
  topics: Form['topic'][]
  /** Those that are incomplete without it. */
  neededIn?: Form['topic'][]
  /** The notes stand in for it, so a field of the editor's own is not taken for it by its type. */
  isKnownByLabel?: true
  /** What goes wrong when it is not read. */
  loss: Phrase
}

const ANY_FINDING = [...TOPICS, null]
const ON_NO = { key: 'finding', equals: 'no' }
const NOT_PRINTED: Phrase = { en: 'the report leaves out what is typed there', zh: '所填内容不会写入报告' }

function labelled(
  key: string,
  type: AskField['type'],
  { en: label, zh, ...rest }: Phrase & Partial<AskField>,
): NamedField['field'] {
  return { ...rest, key, type, label, labelI18n: { zh } }
}

/** A field of the question that confirms the report. */
function printed(key: string, type: AskField['type'], label: Phrase): NamedField {
  return { field: labelled(key, type, label), topics: ['report'], loss: NOT_PRINTED }
}

export const NO_REPORT = { value: 'no_report', label: 'No report is needed', labelI18n: { zh: '无需报告' } }

export const NAMED_FIELDS: NamedField[] = [
  {
    field: labelled('checked', 'text', {
      en: 'What was examined, over which dates',
      zh: '核查内容及时间范围',
      requiredWhen: ON_NO,
    }),
    topics: ANY_FINDING,
    neededIn: ['traces', 'compromise'],
    loss: {
      en: 'a “no” is taken without saying what was examined, and the report cannot cite it',
      zh: '回答“否”时不再核对是否写明了核查内容，报告也无法引用',
    },
  },
  {
    field: labelled('justification', 'text', {
      en: 'Why none is affected',
      zh: '判定不受影响的理由',
      showWhen: ON_NO,
    }),
    topics: ['asset'],
    loss: {
      en: 'the reason overrules no inventory, and is left out of the report',
      zh: '所填理由不能推翻台账比对结果，也不会写入报告',
    },
  },
  {
    field: labelled('justification', 'text', {
      en: 'Why the hits do not count',
      zh: '不采信命中记录的理由',
      showWhen: ON_NO,
    }),
    topics: [...SEARCH_TOPICS],
    loss: {
      en: 'the reason accounts for no hits, and is left out of the report',
      zh: '所填理由不能说明检索命中记录，也不会写入报告',
    },
    isKnownByLabel: true,
  },
  {
    field: labelled('mitigated', 'flag', {
      en: 'Does each unfixed host have a stopgap?',
      zh: '未修复的主机是否均已采取临时缓解措施？',
      showWhen: ON_NO,
    }),
    topics: ['remediation'],
    loss: {
      en: 'stopgaps count neither in the verdict nor in the host table',
      zh: '缓解措施既不计入研判，也不记入主机表',
    },
  },
  { field: NOTES_FIELD, topics: ANY_FINDING, loss: NOT_PRINTED },
  {
    field: labelled('hosts', 'hosts', { en: 'Hosts', zh: '涉及主机' }),
    topics: [...TOPICS],
    loss: { en: 'the hosts named there never reach the host table', zh: '所填主机不会记入主机表' },
  },
  {
    field: labelled('decision', 'choice', {
      en: 'Decision',
      zh: '是否生成',
      options: [{ value: 'report', label: 'Write the report', labelI18n: { zh: '生成报告' } }, NO_REPORT],
    }),
    topics: ['report'],
    loss: { en: 'declining the report counts as confirming it', zh: '选择不出报告也会被视为已确认报告' },
  },
  printed('scope', 'text', { en: 'Scope', zh: '排查范围' }),
  printed('summary', 'text', { en: 'Summary', zh: '结论摘要' }),
  printed('next_steps', 'text', { en: 'Next steps', zh: '下一步工作' }),
  printed('recipient', 'text', { en: 'Addressed to', zh: '主送机关' }),
  printed('serial', 'number', { en: 'Document number', zh: '发文顺序号' }),
]

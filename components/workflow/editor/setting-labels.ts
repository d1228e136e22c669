import type { Language } from '@/lib/base/language'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { findSetting, vocabulary } from '@/lib/workflow/vocabulary'

/** Of the settings that no node type declares. */
const LABELS = {
  name: 'inspector.name',
  description: 'inspector.description',
  description_cn: 'workflowForm.chineseDescription',
  inputs: 'workflowForm.inputs',
  timeout_s: 'inspector.timeout',
  label: 'builder.label',
  hint: 'builder.hint',
  options: 'builder.options',
  required: 'builder.required',
  retry: 'inspector.retries',
  delay_s: 'inspector.retryDelay',
  backoff: 'inspector.retryBackoff',
  join: 'inspector.join',
  join_conflict: 'inspector.conflict',
  key: 'inspector.key',
  type: 'builder.type',
  suggest: 'builder.suggest',
  short: 'builder.short',
  min: 'builder.min',
  integer: 'builder.integer',
  requiredWhen: 'builder.requiredWhen',
  showWhen: 'builder.showWhen',
} as const

export type LabelKey = (typeof LABELS)[keyof typeof LABELS]

/** Gives the label that the editor's forms have for a setting: on `node`, or else wherever it is found. */
export function settingLabeller(
  language: Language,
  translate: (key: LabelKey) => string,
): (key: string, node?: WorkflowNode) => string | undefined {
  return (key, node) => {
    const own = node && findSetting(node, key)
    if (own) return own.label[language]
    if (Object.hasOwn(LABELS, key)) return translate(LABELS[key as keyof typeof LABELS])
    // An edge's are labelled as a call's.
    const name = key === 'mapping' || key === 'const' ? `inputs_${key}` : key
    const type = Object.values(vocabulary.nodeTypes).find(({ settings }) => Object.hasOwn(settings, name))
    return type?.settings[name]?.label[language]
  }
}

import { isObject } from '@/lib/base/json'
import type { WorkflowNode } from '../definition'
import type { SettingKind } from '../nodes/node-type'
import { isTemplate } from '../template/source-text'
import { findSetting } from '../vocabulary'
import { type Code, type CodeLanguage, readCode } from './code/read-code'
import { cachedByNode } from './node-cache'

const TEMPLATE_KINDS: SettingKind[] = ['template', 'prose', 'templates']
const FIELD_TEXTS = ['label', 'labelI18n', 'hint', 'hintI18n', 'suggest']
/** Text nested deeper in `values` is left alone, so that no walk can run out of stack. */
const DEEPEST = 500

type Change = (template: string, field: string) => string

/** The node with each of its templates passed through `change`. Whatever stays the same keeps its identity. */
export function mapTemplates(node: WorkflowNode, change: Change): WorkflowNode {
  return mapMembers(node, (value, key) => {
    const setting = findSetting(node, key)
    if (setting?.kind === 'fields') return mapMembers(value, (field) => mapAskField(field, change))
    const isFilled = setting && TEMPLATE_KINDS.includes(setting.kind) && !setting.isLiteral?.(node)
    return isFilled ? mapWithin(value, key, change, 0) : value
  })
}

function mapAskField(field: unknown, change: Change): unknown {
  return mapMembers(field, (value, key) => {
    const isText = FIELD_TEXTS.includes(key) || (key === 'options' && typeof value === 'string')
    return isText ? mapWithin(value, 'fields', change, 0) : value
  })
}

function mapWithin(value: unknown, field: string, change: Change, depth: number): unknown {
  if (typeof value === 'string') return isTemplate(value) ? change(value, field) : value
  return depth < DEEPEST ? mapMembers(value, (each) => mapWithin(each, field, change, depth + 1)) : value
}

/** Maps a list or an object, and gives back the same one if no member changed. */
export function mapMembers<Value>(value: Value, change: (member: unknown, key: string) => unknown): Value {
  if (!isObject(value) && !Array.isArray(value)) return value
  const members = value as Record<string, unknown>
  let changed: Map<string, unknown> | undefined
  for (const key of Object.keys(members)) {
    const member = change(members[key], key)
    if (member === members[key]) continue
    changed ??= new Map(Object.entries(members))
    changed.set(key, member)
  }
  if (!changed) return value
  return (Array.isArray(value) ? [...changed.values()] : Object.fromEntries(changed)) as Value
}

export const templatesOf = cachedByNode((node) => {
  const found: { text: string; field: string }[] = []
  mapTemplates(node, (text, field) => {
    found.push({ text, field })
    return text
  })
  return found
})

/** Whether a request's JSON body holds a template that `template_body` does not fill in. */
export function hasUnfilledBody(node: WorkflowNode): boolean {
  if (node.type !== 'http_request' || node.template_body || typeof node.body !== 'object') return false
  return templatesOf({ ...node, template_body: true }).some(({ field }) => field === 'body')
}

export function languageOf(node: WorkflowNode): CodeLanguage | null {
  const kind = findSetting(node, 'code')?.kind
  return kind === 'python' || kind === 'javascript' ? kind : null
}

export function codeOf(node: WorkflowNode): Code | null {
  const language = languageOf(node)
  return language && typeof node.code === 'string' && node.code.trim() ? readCode(language, node.code) : null
}

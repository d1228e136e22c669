import { isObject } from '@/lib/base/json'
import { typeOf, type WorkflowNode } from '../definition'
import { isTemplate } from '../template/syntax'
import { type Code, type CodeLanguage, readCode } from './code/read-code'
import { cachedByNode } from './node-cache'

const FIELD_TEXTS = ['label', 'labelI18n', 'hint', 'hintI18n', 'suggest']
/** Text nested deeper in `values` is left alone, so that no walk can run out of stack. */
const DEEPEST = 500

type Change = (template: string, field: string) => string

/** The node with each of its templates passed through `change`. Whatever stays the same keeps its identity. */
export function mapTemplates(node: WorkflowNode, change: Change): WorkflowNode {
  const type = typeOf(node)
  return mapMembers(node, (value, key) => {
    if (type === 'ask' && key === 'fields') return mapMembers(value, (field) => mapAskField(field, change))
    return holdsTemplates(node, key) ? mapWithin(value, key, change, 0) : value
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

const TEMPLATED = new Map([
  ['set', ['values']],
  ['ask', ['prompt', 'promptI18n']],
  ['llm', ['prompt', 'system']],
  ['tool', ['args']],
  ['gate', ['assert']],
  ['wait', ['seconds', 'until']],
  ['http_request', ['url', 'headers', 'body']],
])

function holdsTemplates(node: WorkflowNode, key: string): boolean {
  // Flocks sends an object body as it is.
  if (key === 'body' && typeof node.body !== 'string' && node.template_body !== true) return false
  return TEMPLATED.get(typeOf(node))?.includes(key) ?? false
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
  const type = typeOf(node)
  if (type === 'javascript') return type
  return type === 'python' || type === 'logic' ? 'python' : null
}

export function codeOf(node: WorkflowNode): Code | null {
  const language = languageOf(node)
  return language && typeof node.code === 'string' && node.code.trim() ? readCode(language, node.code) : null
}

import { FINDINGS } from '@/lib/base/finding'
import { isObject } from '@/lib/base/json'
import { typeOf, type WorkflowNode } from '../definition'
import { GATE_LABELS } from '../gates'
import { readTemplate } from '../template/read-template'
import { isTemplate, parseTemplate, type Syntax } from '../template/syntax'
import type { Setup } from '../validate/setup'
import type { Tree } from './code/tree'
import { codeOf } from './node-texts'
import { textOr } from './node-values'

/** A value that a node writes, or a part of it. */
export interface Member {
  /** Starts with the payload key. */
  path: string
  /** Every value that it can have, as a branch would see it. */
  options?: string[]
  /** An answer that may be left out. */
  optional?: boolean
}

export const BOOLEANS = ['true', 'false']
const DEEPEST = 6

/** The value that `node` writes under `key`, then the parts of it that are known. */
export function membersOf(node: WorkflowNode, key: string, setup?: Setup): Member[] {
  const inside = (paths: string[]): Member[] =>
    [key, ...paths.map((path) => `${key}.${path}`)].map((path) => ({ path }))
  switch (typeOf(node)) {
    case 'ask':
      return answerMembers(node, key)
    case 'set':
      return literalMembers((node.values as Record<string, unknown>)[key], key, 0)
    case 'gate':
      return [...inside(['checked', 'failed']), { path: `${key}.verdict`, options: [...GATE_LABELS] }]
    case 'report':
      return inside(['id', 'fileName', 'url'])
    case 'tool': {
      const tool = setup?.tools.find(({ name }) => name === node.tool_name)
      const parts = (tool?.outputPaths ?? []).map((path) => ({
        path: `${key}.${path}`,
        options: tool?.outputOptions?.[path],
      }))
      return [{ path: key }, ...parts]
    }
    default:
      return [{ path: key, options: optionsOfCode(codeOf(node)?.writes.get(key) ?? []) }]
  }
}

function answerMembers({ fields }: WorkflowNode, key: string): Member[] {
  const answers = (Array.isArray(fields) ? fields : []).filter(isObject).map((field) => ({
    path: `${key}.values.${textOr(field.key, '')}`,
    options: optionsOfField(field.type, field.options),
    optional: field.type !== 'finding',
  }))
  return [
    { path: key },
    { path: `${key}.values` },
    ...answers,
    { path: `${key}.state`, options: ['answered', 'timed_out', 'closed'] },
    { path: `${key}.responded`, options: BOOLEANS },
    { path: `${key}.by` },
    { path: `${key}.at` },
  ]
}

function optionsOfField(type: unknown, options: unknown): string[] | undefined {
  if (type === 'finding') return [...FINDINGS]
  if (type === 'flag') return BOOLEANS
  if (type !== 'choice' || !Array.isArray(options)) return undefined
  return options.map((option) => textOr(isObject(option) ? option.value : option, ''))
}

function literalMembers(value: unknown, path: string, depth: number): Member[] {
  if (typeof value === 'string' && isTemplate(value)) return [{ path, options: optionsOfTemplate(value) }]
  if (typeof value !== 'object') return [{ path, options: [String(value)] }]
  const entries = isObject(value) && depth < DEEPEST ? Object.entries(value) : []
  return [{ path }, ...entries.flatMap(([key, each]) => literalMembers(each, `${path}.${key}`, depth + 1))]
}

function optionsOfTemplate(text: string): string[] | undefined {
  const { fault, tooDeep } = readTemplate(text)
  if (fault || tooDeep || !text.startsWith('{{')) return undefined
  const pending = [parseTemplate(text).soleExpression]
  const options = new Set<string>()
  for (const node of pending) {
    const operator = String((node?.operator as Syntax | undefined)?.value)
    if (node?.type === 'Ternary') pending.push(node.trueExpr as Syntax, node.falseExpr as Syntax)
    else if (node?.type === 'StringLiteral' || node?.type === 'IntegerLiteral')
      options.add(String(node.value))
    else if (node?.type === 'TestExpression' || /^([=!]=|[<>]=?|not|in|not in)$/.test(operator)) {
      for (const option of BOOLEANS) options.add(option)
    } else return undefined
  }
  return [...options]
}

function optionsOfCode(stored: Tree[]): string[] | undefined {
  const pending = [...stored]
  const options = new Set<string>()
  for (const { kind, parts, value } of pending) {
    if (kind === 'choice') pending.push(...parts.slice(1))
    else if (kind === 'literal' && value != null) options.add(String(value))
    else if (kind === 'compare' || kind === 'not') for (const option of BOOLEANS) options.add(option)
    else return undefined
  }
  return options.size > 0 ? [...options] : undefined
}

/** The options of a value with several writers, if each writer's are known. */
export function allOptions(members: (Pick<Member, 'options'> | undefined)[]): string[] | undefined {
  if (members.length === 0 || members.some((member) => !member?.options)) return undefined
  return [...new Set(members.flatMap((member) => member?.options ?? []))]
}

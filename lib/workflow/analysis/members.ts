import { isObject, type JsonObject } from '@/lib/base/json'
import type { WorkflowNode } from '../definition'
import type { Member } from '../nodes/node-type'
import { BOOLEANS } from '../nodes/people'
import { readTemplate } from '../template/read-template'
import { isTemplate } from '../template/source-text'
import { parseTemplate, type Syntax } from '../template/syntax'
import type { Setup } from '../validate/setup'
import { findNodeType } from '../vocabulary'
import type { Tree } from './code/tree'
import { codeOf } from './node-texts'

const DEEPEST = 6

/** The value that `node` writes under `key`, then the parts of it that are known. */
export function membersOf(node: WorkflowNode, key: string, setup?: Setup): Member[] {
  const type = findNodeType(node)
  if (type?.writes === 'values') return literalMembers((node.values as JsonObject)[key], key, 0)
  return [
    { path: key, options: optionsOfCode(codeOf(node)?.writes.get(key) ?? []) },
    ...(type?.parts(node, setup) ?? []).map((part) => ({ ...part, path: `${key}.${part.path}` })),
  ]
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

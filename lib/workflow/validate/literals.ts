import { isObject, textOr } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { typeOf, type WorkflowEdge, type WorkflowNode } from '../definition'
import { addressOf } from '../edits/ops'
import { sendsBody } from '../nodes/work'
import { isTemplate } from '../template/source-text'
import { findSettingKeys } from '../vocabulary'
import type { Context } from './context'
import { changeSetting, changeTo } from './fixes'
import { type Fix, fixWith, type Problem, quoted, warning } from './problem'

/** Settings that fit their schema, and still cannot do what they seem to. */
export function checkLiterals(context: Context): Problem[] {
  const { nodes, edges } = context.definition
  return [
    ...nodes.flatMap((node) => [
      ...checkPaths(node),
      ...checkRequest(node),
      ...checkArguments(node, context),
    ]),
    ...edges.flatMap(checkEdgePaths),
  ]
}

const unusable = (id: string, field: string | undefined, message: Phrase, fix?: Fix): Problem =>
  warning('unusable-setting', id, message, { field, fix })

/** A blank, or a path written as in a template: `{{ hosts }}`, `hosts[0]`. */
export function isMiswrittenPath(path: string): boolean {
  return /^\??$|\{\{|\[\d+\]/.test(path)
}

function checkPath(
  id: string,
  field: string | undefined,
  path: unknown,
  put: (to: string) => Fix | undefined,
): Problem[] {
  if (typeof path !== 'string' || !isMiswrittenPath(path)) return []
  const dotted = path
    .replace(/^\s*\{\{|\}\}\s*$/g, '')
    .trim()
    .replace(/\[(\d+)\]/g, '.$1')
  const message = {
    en: `${field ? `In ${field} of` : 'On an edge from'} “${id}”, ${path ? `“${path}”` : 'a blank'} names no value. Write a plain path, such as hosts.0.ip.`,
    zh: `${field ? `“${id}”的 ${field} 中` : `从“${id}”出发的连线上`}，${path ? `“${path}”` : '空白'}不对应任何值。请直接填写路径，如 hosts.0.ip。`,
  }
  return [unusable(id, field, message, /^[\p{L}\p{N}_.]+\??$/u.test(dotted) ? put(dotted) : undefined)]
}

function checkPaths(node: WorkflowNode): Problem[] {
  const { id } = node
  const single = findSettingKeys(node, 'selector', 'path').flatMap((field) =>
    node[field] ? checkPath(id, field, node[field], (to) => changeSetting(node, field, to)) : [],
  )
  const named = findSettingKeys(node, 'paths').flatMap((field) => {
    const mapping = isObject(node[field]) ? node[field] : {}
    return Object.entries(mapping).flatMap(([key, path]) =>
      checkPath(id, field, path, (to) =>
        fixWith(changeTo(to), [{ op: 'update_node', id, set: { [field]: { ...mapping, [key]: to } } }]),
      ),
    )
  })
  return [...single, ...named]
}

function checkEdgePaths(edge: WorkflowEdge): Problem[] {
  return Object.entries(edge.mapping ?? {}).flatMap(([key, path]) =>
    checkPath(edge.from, undefined, path, (to) =>
      fixWith(changeTo(to), [
        { op: 'update_edge', ...addressOf(edge), set: { mapping: { ...edge.mapping, [key]: to } } },
      ]),
    ),
  )
}

function checkRequest(node: WorkflowNode): Problem[] {
  if (typeOf(node) !== 'http_request') return []
  const { id, body } = node
  const [url, method] = [textOr(node.url, '').trim(), textOr(node.method, '')]
  const problems: Problem[] = []
  // A template may supply the scheme, or its end: `http{{ s }}://`.
  if (url && !/^(https?:\/\/|(https?:?)?\{[{%#])/i.test(url)) {
    const message = {
      en: `The URL of “${id}” must start with http:// or https://.`,
      zh: `“${id}”的 URL 必须以 http:// 或 https:// 开头。`,
    }
    problems.push(unusable(id, 'url', message))
  }
  const hasBody = isObject(body) ? Object.keys(body).length > 0 : body != null && body !== ''
  if (hasBody && !sendsBody(method)) {
    const message = {
      en: `“${id}” has a body, which a ${method} request does not send.`,
      zh: `“${id}”设置了请求体，但 ${method} 请求不会发送它。`,
    }
    problems.push(unusable(id, 'body', message))
  }
  return problems
}

function checkArguments(node: WorkflowNode, context: Context): Problem[] {
  const { id, args } = node
  if (typeOf(node) !== 'tool' || !isObject(args)) return []
  const tool = context.setup?.tools.find(({ name }) => name === node.tool_name)
  if (!tool) return []
  const keys = tool.args.map(({ key }) => key)
  const replace = (label: Phrase, from: string, entry: [string, unknown]): Fix => {
    const entries = Object.entries(args).map((each) => (each[0] === from ? entry : each))
    return fixWith(label, [{ op: 'update_node', id, set: { args: Object.fromEntries(entries) } }])
  }
  return Object.entries(args).flatMap(([key, value]) => {
    const wanted = tool.args.find((each) => each.key === key)
    if (!wanted) {
      const offered = keys.length > 0 ? quoted(keys) : null
      const meant = context.meant(
        key,
        keys.filter((each) => !Object.hasOwn(args, each)),
      )
      const message = {
        en: `The tool of “${id}” has no argument “${key}”. It takes ${offered?.en ?? 'none'}.`,
        zh: `“${id}”的工具没有参数“${key}”。${offered ? `可用的有${offered.zh}` : '它不接受任何参数'}。`,
      }
      return unusable(id, 'args', message, meant ? replace(changeTo(meant), key, [meant, value]) : undefined)
    }
    if (value === '' && wanted.required) {
      const message = {
        en: `The argument “${key}” of “${id}” is required, and is blank.`,
        zh: `“${id}”的参数“${key}”为必填项，但目前为空。`,
      }
      return unusable(id, 'args', message)
    }
    if (fits(value, wanted.type)) return []
    const message = {
      en: `The argument “${key}” of “${id}” must be of the type ${wanted.type}, not ${jsonType(value)}.`,
      zh: `“${id}”的参数“${key}”应为 ${wanted.type} 类型，而不是 ${jsonType(value)}。`,
    }
    const number = typeof value === 'string' && value.trim() ? Number(value) : Number.NaN
    const convertible = Number.isFinite(number) && fits(number, wanted.type)
    const label = { en: 'Make it a number', zh: '改为数字' }
    return unusable(id, 'args', message, convertible ? replace(label, key, [key, number]) : undefined)
  })
}

const jsonType = (value: unknown): string => (Array.isArray(value) ? 'array' : typeof value)

/** A tool's description does not say whether it takes `null`, and a template may give anything. */
function fits(value: unknown, type: string): boolean {
  if (value === null || (typeof value === 'string' && isTemplate(value))) return true
  const types = type.replace('integer', 'number').split(' | ')
  return types.includes('any') || types.includes(jsonType(value))
}

import type { z } from 'zod'
import { zhCN } from 'zod/locales'
import { isObject, textOr } from '@/lib/base/json'
import type { Phrase } from '@/lib/base/language'
import { findRule } from '@/lib/base/parse-with'
import { cachedByNode } from '../analysis/node-cache'
import { typeOf, type WorkflowNode } from '../definition'
import { commonSchema } from '../nodes/node-type'
import { getPath } from '../path'
import { findNodeType, vocabulary } from '../vocabulary'
import type { Context } from './context'
import { changeSetting } from './fixes'
import { error, type Fix, fixWith, type Problem } from './problem'

type Issue = z.core.$ZodIssue

const issuesOf = cachedByNode((node): [Issue, Issue][] => {
  const schema = findNodeType(node)?.schema ?? commonSchema
  const issues = schema.safeParse(node).error?.issues
  const inChinese = issues && schema.safeParse(node, { error: zhCN().localeError }).error?.issues
  return issues?.map((issue, index) => [issue, inChinese?.[index] ?? issue]) ?? []
})

export function checkSettings(node: WorkflowNode, context: Context): Problem[] {
  const { id } = node
  const type = typeOf(node)
  const problems = issuesOf(node).map(([issue, inChinese]) => {
    const { en, zh } = describe(node, issue, inChinese)
    const message = { en: `“${id}” is not set up correctly: ${en}.`, zh: `“${id}”的设置有误：${zh}。` }
    return error('invalid-definition', id, message, {
      field: String(issue.path[0]),
      fix: mend(node, issue, context),
    })
  })
  if (findNodeType(node)) return problems
  const message = {
    en: `“${id}” has the unknown type “${type}”. The node is kept, but the workflow cannot run with it.`,
    zh: `“${id}”的类型“${type}”无法识别。该节点会保留，但含有它的工作流无法运行。`,
  }
  const fix = changeSetting(node, 'type', context.meant(type, Object.keys(vocabulary.nodeTypes)))
  return [...problems, error('invalid-definition', id, message, { field: 'type', fix })]
}

function describe(node: WorkflowNode, issue: Issue, inChinese: Issue): Phrase {
  const path = issue.path.map(String).join('.')
  const own = findRule(issue.message)
  if (own) return { en: `${path} ${own.en}`, zh: `${path} ${own.zh}` }
  if (getPath(node, path) === undefined) return { en: `${path} is missing`, zh: `缺少 ${path}` }
  if (issue.code === 'too_big' && issue.origin === 'number')
    return { en: `${path} must be at most ${issue.maximum}`, zh: `${path} 不能大于 ${issue.maximum}` }
  if (issue.code === 'too_small' && issue.origin === 'number') {
    const { en, zh } = issue.inclusive
      ? { en: 'at least', zh: '不能小于' }
      : { en: 'more than', zh: '必须大于' }
    return { en: `${path} must be ${en} ${issue.minimum}`, zh: `${path} ${zh} ${issue.minimum}` }
  }
  return { en: `${path}: ${issue.message}`, zh: `${path}：${inChinese.message}` }
}

function mend(node: WorkflowNode, issue: Issue, context: Context): Fix | undefined {
  const { id, fields } = node
  const setting = String(issue.path[0])
  if (setting === 'fields' && issue.path[2] === 'default' && Array.isArray(fields)) {
    const bare = fields.map((field) =>
      isObject(field)
        ? Object.fromEntries(Object.entries(field).filter(([key]) => key !== 'default'))
        : field,
    )
    return fixWith({ en: 'Remove the default', zh: '删除默认答案' }, [
      { op: 'update_node', id, set: { fields: bare } },
    ])
  }
  if (!Object.hasOwn(commonSchema.shape, setting)) return undefined
  const allowed =
    issue.code === 'invalid_value' ? issue.values.filter((value) => typeof value === 'string') : []
  return (
    changeSetting(node, setting, context.meant(textOr(node[setting], ''), allowed)) ??
    fixWith({ en: `Clear ${setting}`, zh: `清除 ${setting}` }, [
      { op: 'update_node', id, set: {}, unset: [setting] },
    ])
  )
}

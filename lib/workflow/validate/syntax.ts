import type { Phrase } from '@/lib/base/language'
import { cachedByNode } from '../analysis/node-cache'
import { codeOf, hasUnfilledBody, languageOf, templatesOf } from '../analysis/node-texts'
import type { WorkflowNode } from '../definition'
import { readTemplate } from '../template/read-template'
import { lineAt } from '../template/source-text'
import { error, fixWith, type Problem, warning } from './problem'

export const checkSyntax = cachedByNode((node): Problem[] => [
  ...checkCode(node),
  ...checkLiteralBody(node),
  ...templatesOf(node).flatMap(({ text, field }) => checkTemplate(node.id, field, text)),
])

function checkLiteralBody(node: WorkflowNode): Problem[] {
  const { id } = node
  if (!hasUnfilledBody(node)) return []
  const message = {
    en: `The JSON body of “${id}” holds a template that is not filled in.`,
    zh: `“${id}”的 JSON 请求体中含有模板，但不会被填入。`,
  }
  const fix = fixWith({ en: 'Fill in its templates', zh: '替换其中的模板' }, [
    { op: 'update_node', id, set: { template_body: true } },
  ])
  return [warning('template-not-filled', id, message, { field: 'body', fix })]
}

function checkCode(node: WorkflowNode): Problem[] {
  const code = codeOf(node)
  if (code?.tooDeep) return [notChecked(node.id, 'code')]
  if (!code?.fault) return []
  const { line, cause } = code.fault
  const language = languageOf(node) === 'python' ? 'Python' : 'JavaScript'
  const message = {
    en: `The ${language} of “${node.id}” has a syntax error on line ${line}: ${cause.en}.`,
    zh: `“${node.id}”的 ${language} 代码第 ${line} 行有语法错误：${cause.zh}。`,
  }
  return [error('syntax-error', node.id, message, { field: 'code', line })]
}

function checkTemplate(id: string, field: string, text: string): Problem[] {
  const { fault, lacking, tooDeep } = readTemplate(text)
  if (tooDeep) return [notChecked(id, field)]
  if (!fault && lacking.length === 0) return []
  const unsupported = (what: Phrase, offset: number): Problem =>
    warning(
      'unsupported-template',
      id,
      {
        en: `A template in ${field} of “${id}” uses ${what.en}, which this release cannot fill in.`,
        zh: `“${id}”的 ${field} 中的模板使用了${what.zh}，当前版本不支持。`,
      },
      { field, line: lineAt(text, offset) },
    )
  if (!fault) {
    const once = new Map(lacking.toReversed().map((word) => [word.text, word.start]))
    return [...once].map(([name, start]) =>
      unsupported({ en: `the filter or test “${name}”`, zh: `过滤器或测试“${name}”` }, start),
    )
  }
  if (fault.unsupported) return [unsupported(fault.cause, fault.offset)]
  const line = lineAt(text, fault.offset)
  const message = {
    en: `A template in ${field} of “${id}” has a syntax error on line ${line}: ${fault.cause.en}.`,
    zh: `“${id}”的 ${field} 中的模板第 ${line} 行有语法错误：${fault.cause.zh}。`,
  }
  return [error('syntax-error', id, message, { field, line })]
}

function notChecked(id: string, field: string): Problem {
  const message = {
    en: `The text in ${field} of “${id}” is nested too deeply, and was not checked.`,
    zh: `“${id}”的 ${field} 嵌套过深，未作检查。`,
  }
  return warning('syntax-not-checked', id, message, { field })
}

import type { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { describeIssue } from '@/lib/base/parse-with'
import type { WorkflowEdge } from '../definition'

type Ends = Pick<WorkflowEdge, 'from' | 'to' | 'label'>

function refusal(code: string, phrase: Phrase): AppError {
  return new AppError('invalid', code, phrase)
}

function between({ from, to, label }: Ends): Phrase {
  return {
    en: `from “${from}” to “${to}”${label == null ? '' : ` with the label “${label}”`}`,
    zh: `从“${from}”到“${to}”${label == null ? '' : `、标签为“${label}”`}`,
  }
}

export function noSuchNode(id: string): AppError {
  return refusal('unknown-node', { en: `There is no node “${id}”.`, zh: `节点“${id}”不存在。` })
}

export function idTaken(id: string): AppError {
  return refusal('duplicate-node', { en: `There is already a node “${id}”.`, zh: `节点“${id}”已存在。` })
}

export function noSuchEdge(ends: Ends): AppError {
  const { en, zh } = between(ends)
  return refusal('unknown-edge', { en: `There is no edge ${en}.`, zh: `${zh}的连线不存在。` })
}

export function edgeTaken(ends: Ends): AppError {
  const { en, zh } = between(ends)
  return refusal('duplicate-edge', { en: `There is already an edge ${en}.`, zh: `${zh}的连线已存在。` })
}

export function severalEdges(ends: Ends, edges: WorkflowEdge[]): AppError {
  const { en, zh } = between(ends)
  const labels = edges.map(({ label }) => `“${label}”`)
  return refusal('ambiguous-edge', {
    en: `Several edges run ${en}. Give one of their labels: ${labels.join(', ')}.`,
    zh: `${zh}有多条连线，请指定标签：${labels.join('、')}。`,
  })
}

export function idIsFixed(): AppError {
  return refusal('invalid-op', {
    en: 'A node’s id is changed with rename_node.',
    zh: '节点标识只能通过 rename_node 修改。',
  })
}

export function graphIsFixed(key: string): AppError {
  return refusal('invalid-op', {
    en: `“${key}” is changed with the node and edge operations.`,
    zh: `“${key}”只能通过节点和连线操作修改。`,
  })
}

export function notText(id: string, field: string): AppError {
  return refusal('invalid-op', {
    en: `“${id}” has no text field “${field}”.`,
    zh: `“${id}”没有名为“${field}”的文本字段。`,
  })
}

export function textNotFound(id: string, field: string): AppError {
  return refusal('text-not-found', {
    en: `The old text does not occur in “${field}” of “${id}”. It must match exactly, spaces included.`,
    zh: `“${id}”的“${field}”中找不到原文本。原文本须完全一致，包括空格。`,
  })
}

export function textNotUnique(id: string, field: string): AppError {
  return refusal('ambiguous-text', {
    en: `The old text occurs more than once in “${field}” of “${id}”. Include more of what surrounds it.`,
    zh: `原文本在“${id}”的“${field}”中出现了不止一次，请加入更多上下文。`,
  })
}

/** Returns the value itself: the parser's copy would reorder its keys. */
export function storable<Value>(schema: z.ZodType, value: Value): Value {
  const causes = schema.safeParse(value).error?.issues.map(describeIssue).join('; ')
  if (causes === undefined) return value
  throw refusal('invalid-op', { en: `${causes}.`, zh: `${causes}。` })
}

/** Puts a cause in its place in the batch. */
export function atOp(index: number, name: string | null, { kind, code, phrase }: AppError): AppError {
  return new AppError(
    kind,
    code,
    {
      en: `Operation ${index + 1}${name ? ` (${name})` : ''} cannot be applied, so nothing was changed. ${phrase.en}`,
      zh: `第 ${index + 1} 项操作${name ? `（${name}）` : ''}无法执行，未作任何修改。${phrase.zh}`,
    },
    { details: { opIndex: index } },
  )
}

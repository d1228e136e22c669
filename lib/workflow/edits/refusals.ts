import type { z } from 'zod'
import { AppError } from '@/lib/base/errors'
import type { Phrase } from '@/lib/base/language'
import { describeIssue } from '@/lib/base/parse-with'
import type { WorkflowEdge } from '../definition'
import type { Op } from './ops'

type Ends = Pick<WorkflowEdge, 'from' | 'to' | 'label'>

function between({ from, to, label }: Ends): Phrase {
  return {
    en: `from “${from}” to “${to}”${label == null ? '' : ` with the label “${label}”`}`,
    zh: `从“${from}”到“${to}”${label == null ? '' : `、标签为“${label}”`}`,
  }
}

export function noSuchNode(id: string): AppError {
  return new AppError('unknown-node', { en: `There is no node “${id}”.`, zh: `节点“${id}”不存在。` })
}

export function idTaken(id: string): AppError {
  return new AppError('duplicate-node', { en: `There is already a node “${id}”.`, zh: `节点“${id}”已存在。` })
}

export function noSuchEdge(ends: Ends): AppError {
  const { en, zh } = between(ends)
  return new AppError('unknown-edge', { en: `There is no edge ${en}.`, zh: `${zh}的连线不存在。` })
}

export function edgeTaken(ends: Ends): AppError {
  const { en, zh } = between(ends)
  return new AppError('duplicate-edge', { en: `There is already an edge ${en}.`, zh: `${zh}的连线已存在。` })
}

export function severalEdges(ends: Ends, edges: WorkflowEdge[]): AppError {
  const { en, zh } = between(ends)
  const labels = edges.map(({ label }) => `“${label}”`)
  return new AppError('ambiguous-edge', {
    en: `Several edges run ${en}. Give one of their labels: ${labels.join(', ')}.`,
    zh: `${zh}有多条连线，请指定标签：${labels.join('、')}。`,
  })
}

export function idIsFixed(): AppError {
  return new AppError('invalid-op', {
    en: 'A node’s id is changed with rename_node.',
    zh: '节点标识只能通过 rename_node 修改。',
  })
}

export function graphIsFixed(key: string): AppError {
  return new AppError('invalid-op', {
    en: `“${key}” is changed with the node and edge operations.`,
    zh: `“${key}”只能通过节点和连线操作修改。`,
  })
}

export function notText(id: string, field: string): AppError {
  return new AppError('invalid-op', {
    en: `“${id}” has no text field “${field}”.`,
    zh: `“${id}”没有名为“${field}”的文本字段。`,
  })
}

export function textNotFound(id: string, field: string): AppError {
  return new AppError('text-not-found', {
    en: `The old text does not occur in “${field}” of “${id}”. It must match exactly, spaces included.`,
    zh: `“${id}”的“${field}”中找不到原文本。原文本须完全一致，包括空格。`,
  })
}

export function textNotUnique(id: string, field: string): AppError {
  return new AppError('ambiguous-text', {
    en: `The old text occurs more than once in “${field}” of “${id}”. Include more of what surrounds it.`,
    zh: `原文本在“${id}”的“${field}”中出现了不止一次，请加入更多上下文。`,
  })
}

/** Returns the value itself: the parser's copy would reorder its keys. */
export function storable<Value>(schema: z.ZodType, value: Value): Value {
  const causes = schema.safeParse(value).error?.issues.map(describeIssue).join('; ')
  if (causes === undefined) return value
  throw new AppError('invalid-op', { en: `${causes}.`, zh: `${causes}。` })
}

const ATTEMPTS: Record<Op['op'], Phrase> = {
  add_node: { en: 'The node could not be added', zh: '无法添加节点' },
  remove_node: { en: 'The node could not be removed', zh: '无法删除节点' },
  rename_node: { en: 'The node could not be renamed', zh: '无法重命名节点' },
  update_node: { en: 'The node could not be changed', zh: '无法修改节点' },
  replace_text: { en: 'The text could not be replaced', zh: '无法替换文本' },
  move_node: { en: 'The node could not be moved', zh: '无法移动节点' },
  add_edge: { en: 'The nodes could not be connected', zh: '无法连接节点' },
  remove_edge: { en: 'The edge could not be removed', zh: '无法删除连线' },
  update_edge: { en: 'The edge could not be changed', zh: '无法修改连线' },
  update_workflow: { en: 'The workflow’s settings could not be changed', zh: '无法修改工作流设置' },
}

/** Says what was tried. Its place in the batch is for programs, and only a program sends one with no name. */
export function atOp(index: number, name: Op['op'] | null, { kind, code, phrase }: AppError): AppError {
  const { en, zh } = name
    ? ATTEMPTS[name]
    : { en: `Operation ${index + 1} is unknown`, zh: `第 ${index + 1} 项操作无法识别` }
  return new AppError(
    code,
    { en: `${en}, so nothing was changed. ${phrase.en}`, zh: `${zh}，未作任何修改。${phrase.zh}` },
    { kind, details: { opIndex: index } },
  )
}

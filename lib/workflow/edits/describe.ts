import type { Phrase } from '@/lib/base/language'
import { keysOf } from './fields'
import type { Op } from './ops'

const MOST_CLAUSES = 3
const MOST_FIELDS = 3
const LONGEST_NAME = 40

/** For several operations of one kind: how many nodes or edges they concern. */
const COUNTED: Record<Op['op'], (count: number) => Phrase> = {
  add_node: (count) => ({ en: `added ${count} nodes`, zh: `添加了 ${count} 个节点` }),
  remove_node: (count) => ({ en: `removed ${count} nodes`, zh: `删除了 ${count} 个节点` }),
  rename_node: (count) => ({ en: `renamed ${count} nodes`, zh: `重命名了 ${count} 个节点` }),
  update_node: (count) => ({ en: `changed ${count} nodes`, zh: `修改了 ${count} 个节点` }),
  replace_text: (count) => ({ en: `changed ${count} nodes`, zh: `修改了 ${count} 个节点` }),
  add_edge: (count) => ({ en: `added ${count} edges`, zh: `添加了 ${count} 条连线` }),
  remove_edge: (count) => ({ en: `removed ${count} edges`, zh: `删除了 ${count} 条连线` }),
  update_edge: (count) => ({ en: `changed ${count} edges`, zh: `修改了 ${count} 条连线` }),
  update_workflow: () => ({ en: 'changed the workflow’s settings', zh: '修改了工作流设置' }),
  move_node: (count) => ({ en: `moved ${count} nodes`, zh: `移动了 ${count} 个节点` }),
}

/** One line for a history list, with what matters most first. */
export function describeOps(ops: Op[]): Phrase {
  const clauses = (Object.keys(COUNTED) as Op['op'][]).flatMap((kind) => {
    const alike = ops.filter(({ op }) => (op === 'replace_text' ? 'update_node' : op) === kind)
    const count = new Set(alike.map((op, index) => ('id' in op ? op.id : index))).size
    if (!alike[0]) return []
    return count > 1 ? COUNTED[kind](count) : describeOne(alike[0], alike.flatMap(fieldsOf))
  })
  if (clauses.length === 0) return { en: 'No change', zh: '没有修改' }
  const shown = clauses.slice(0, MOST_CLAUSES)
  const more = clauses.length > shown.length
  const en = shown.map((clause) => clause.en).join('; ') + (more ? '; and more' : '')
  return {
    en: en.charAt(0).toUpperCase() + en.slice(1),
    zh: shown.map((clause) => clause.zh).join('；') + (more ? '等' : ''),
  }
}

function describeOne(op: Op, fields: string[]): Phrase {
  const keys = listed([...new Set(fields)])
  switch (op.op) {
    case 'add_node':
      return { en: `added ${quote(op.node.id)}`, zh: `添加了${quote(op.node.id)}` }
    case 'remove_node':
      return { en: `removed ${quote(op.id)}`, zh: `删除了${quote(op.id)}` }
    case 'rename_node':
      return {
        en: `renamed ${quote(op.id)} to ${quote(op.to)}`,
        zh: `将${quote(op.id)}重命名为${quote(op.to)}`,
      }
    case 'update_node':
    case 'replace_text':
      return { en: `changed ${quote(op.id)}${keys.en}`, zh: `修改了${quote(op.id)}${keys.zh}` }
    case 'move_node':
      return { en: `moved ${quote(op.id)}`, zh: `移动了${quote(op.id)}` }
    case 'add_edge':
      return { en: `connected ${arrow(op.edge)}`, zh: `连接了${arrow(op.edge)}` }
    case 'remove_edge':
      return { en: `disconnected ${arrow(op)}`, zh: `断开了${arrow(op)}` }
    case 'update_edge':
      return { en: `changed ${arrow(op)}${keys.en}`, zh: `修改了${arrow(op)}${keys.zh}` }
    case 'update_workflow':
      return { en: `changed the workflow’s settings${keys.en}`, zh: `修改了工作流设置${keys.zh}` }
  }
}

function fieldsOf(op: Op): string[] {
  if (op.op === 'replace_text') return [op.field]
  return 'set' in op ? keysOf(op) : []
}

function listed(keys: string[]): Phrase {
  if (keys.length === 0) return { en: '', zh: '' }
  const shown = [...keys.slice(0, MOST_FIELDS).map(shorten), ...(keys.length > MOST_FIELDS ? ['…'] : [])]
  return { en: ` (${shown.join(', ')})`, zh: `（${shown.join('、')}）` }
}

function arrow({ from, to }: { from: string; to: string }): string {
  return `${quote(from)} → ${quote(to)}`
}

function quote(name: string): string {
  return `“${shorten(name)}”`
}

function shorten(name: string): string {
  const characters = [...name]
  return characters.length > LONGEST_NAME ? `${characters.slice(0, LONGEST_NAME).join('')}…` : name
}

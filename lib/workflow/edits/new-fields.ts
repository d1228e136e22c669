import { renameAnswerField } from '../analysis/rename'
import type { Definition } from '../definition'
import { freeName } from '../free-name'
import { itemsOf, same } from './merge-values'

/** Where both sides gave a question a new answer field under one key, mine gets another, with what reads it. */
export function partNewFields(
  base: Definition,
  mine: Definition,
  theirs: Definition,
): { mine: Definition; keys: [string, string][] } {
  const [before, others] = [base, theirs].map(
    ({ nodes }) => new Map(nodes.map((node) => [node.id, node.fields])),
  )
  const parted = { mine, keys: [] as [string, string][] }
  for (const { id, type, fields } of mine.nodes) {
    if (type !== 'ask' || fields === before?.get(id)) continue
    const [b, m, t] = [before?.get(id), fields, others?.get(id)].map(itemsOf)
    if (!b || !m || !t) continue
    const taken = new Set([...b.keys(), ...m.keys(), ...t.keys()])
    for (const [key, field] of m) {
      if (b.has(key) || !t.has(key) || same(field, t.get(key))) continue
      const to = freeName(key, taken)
      taken.add(to)
      parted.mine = renameAnswerField(parted.mine, id, key, to)
      parted.keys.push([`${id}.values.${key}`, `${id}.values.${to}`])
    }
  }
  return parted
}

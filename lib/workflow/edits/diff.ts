import { z } from 'zod'
import { type Definition, edgeSchema, nodeSchema, type WorkflowNode } from '../definition'
import { type Alignment, align, alignInPlace, type Match } from './align'
import {
  changedFields,
  edgeKey,
  editFor,
  type FieldChange,
  fieldChangeSchema,
  pairKey,
  settingsOf,
} from './fields'
import { addressOf, type Op } from './ops'

export type { FieldChange }

export interface Changed<Item> {
  before: Item
  after: Item
  fields: FieldChange[]
}

export interface ListDiff<Item> {
  added: Item[]
  removed: Item[]
  changed: Changed<Item>[]
}

const changedList = <Item extends z.ZodType>(item: Item) =>
  z.array(z.object({ before: item, after: item, fields: z.array(fieldChangeSchema) }))
const listDiffShape = <Item extends z.ZodType>(item: Item) =>
  z.object({ added: z.array(item), removed: z.array(item), changed: changedList(item) })

export const definitionDiffSchema = z.object({
  /** A node is `moved` if only its position differs. A renamed one is removed and added. */
  nodes: listDiffShape(nodeSchema).extend({ moved: changedList(nodeSchema) }),
  edges: listDiffShape(edgeSchema),
  settings: z.array(fieldChangeSchema),
})
export type DefinitionDiff = z.infer<typeof definitionDiffSchema>

const idOf = ({ id }: WorkflowNode): string => id

/** What a reader would call different. The order of the lists is not. */
export function diffDefinitions(a: Definition, b: Definition): DefinitionDiff {
  const nodes = listDiff(align(a.nodes, b.nodes, idOf))
  const edges = listDiff(align(a.edges, b.edges, edgeKey))
  const relabelled = listDiff(align(edges.removed, edges.added, pairKey))
  const onlyMoved = ({ fields }: Changed<WorkflowNode>): boolean =>
    fields.every(({ key }) => key === 'position')
  return {
    nodes: {
      ...nodes,
      changed: nodes.changed.filter((node) => !onlyMoved(node)),
      moved: nodes.changed.filter(onlyMoved),
    },
    edges: { ...relabelled, changed: [...edges.changed, ...relabelled.changed] },
    settings: changedFields(settingsOf(a), settingsOf(b)),
  }
}

/** Whether the two differ in more than where their nodes are drawn. */
export function differsInContent({ nodes, edges, settings }: DefinitionDiff): boolean {
  const lists = [nodes, edges].flatMap(({ added, removed, changed }) => [added, removed, changed])
  return [...lists, settings].some((list) => list.length > 0)
}

/** Operations that turn `a` into `b`, with its nodes and edges in the same order. */
export function opsBetween(a: Definition, b: Definition): Op[] {
  const nodes = alignInPlace(a.nodes, b.nodes, idOf)
  const gone = new Set(nodes.removed.map(idOf))
  const remaining = a.edges.filter(({ from, to }) => !gone.has(from) && !gone.has(to))
  const untouched = a.edges === b.edges && gone.size === 0
  const edges = alignInPlace(untouched ? [] : remaining, untouched ? [] : b.edges, edgeKey)
  const settings = changedFields(settingsOf(a), settingsOf(b))
  return [
    ...nodes.removed.map(({ id }): Op => ({ op: 'remove_node', id })),
    ...edges.removed.map((edge): Op => ({ op: 'remove_edge', ...addressOf(edge) })),
    ...additions(nodes, idOf).map(({ item, ...place }): Op => ({ op: 'add_node', node: item, ...place })),
    ...changesOf(nodes.matches).map(nodeOp),
    ...additions(edges, edgeKey).map(({ item, ...place }): Op => ({ op: 'add_edge', edge: item, ...place })),
    ...changesOf(edges.matches).map(
      ({ before, fields }): Op => ({ op: 'update_edge', ...addressOf(before), ...editFor(fields) }),
    ),
    ...(settings.length > 0 ? [{ op: 'update_workflow', ...editFor(settings) } satisfies Op] : []),
  ]
}

function listDiff<Item extends object>({ matches, removed, added }: Alignment<Item>): ListDiff<Item> {
  return { added: added.map(({ item }) => item), removed, changed: changesOf(matches) }
}

function changesOf<Item extends object>(matches: Match<Item>[]): Changed<Item>[] {
  return matches
    .map(({ before, after }) => ({ before, after, fields: changedFields(before, after) }))
    .filter(({ fields }) => fields.length > 0)
}

function additions<Item>(
  { matches, added }: Alignment<Item>,
  keyOf: (item: Item) => string,
): { item: Item; index?: number; duplicate?: true }[] {
  const keys = new Set<string>()
  return added.map(({ item, index }, earlier) => {
    const duplicate = keys.has(keyOf(item))
    keys.add(keyOf(item))
    return { item, ...(index < matches.length + earlier && { index }), ...(duplicate && { duplicate }) }
  })
}

function nodeOp({ after: { id, position }, fields }: Changed<WorkflowNode>): Op {
  const isMove = position && fields.length === 1 && fields[0]?.key === 'position'
  return isMove ? { op: 'move_node', id, position } : { op: 'update_node', id, ...editFor(fields) }
}

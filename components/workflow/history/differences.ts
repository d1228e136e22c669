import { captionOf } from '@/components/workflow/canvas/caption'
import { type Difference, type Elements, edgeId, elementsOf } from '@/components/workflow/canvas/elements'
import { positionsOf } from '@/components/workflow/canvas/layout'
import type { Language } from '@/lib/base/language'
import type { Definition, Position, WorkflowEdge, WorkflowNode } from '@/lib/workflow/definition'
import {
  type Changed,
  type DefinitionDiff,
  diffDefinitions,
  type FieldChange,
  type ListDiff,
} from '@/lib/workflow/edits/diff'
import { freeSpot } from '@/lib/workflow/placing'

interface Entry<Item> {
  item: Item
  difference: Difference
  fields: FieldChange[]
}

export interface DifferenceRow {
  key: string
  /** `null` for the workflow's own settings. */
  title: string | null
  ids: string[]
  type?: WorkflowNode['type']
  difference: Difference
  fields: FieldChange[]
}

/** With more differences than this, the view opens on the first, since all at once could not be read. */
const MOST_IN_FOCUS = 30

function entriesOf<Item extends object>({ added, removed, changed }: ListDiff<Item>): Entry<Item>[] {
  const whole = (item: Item, side: 'before' | 'after'): FieldChange[] =>
    Object.entries(item).flatMap(([key, value]) =>
      ['id', 'position', 'from', 'to'].includes(key)
        ? []
        : { key, before: undefined, after: undefined, [side]: value },
    )
  return [
    ...added.map((item): Entry<Item> => ({ item, difference: 'added', fields: whole(item, 'after') })),
    ...changed.map(
      ({ after, fields }: Changed<Item>): Entry<Item> => ({
        item: after,
        difference: 'changed',
        fields: fields.filter(({ key }) => key !== 'position'),
      }),
    ),
    ...removed.map((item): Entry<Item> => ({ item, difference: 'removed', fields: whole(item, 'before') })),
  ]
}

/** `others` has the unchanged nodes at the ends of changed edges. */
export function rowsOf(diff: DefinitionDiff, others: WorkflowNode[], language: Language): DifferenceRow[] {
  const changed = entriesOf<WorkflowNode>(diff.nodes)
  const captions = new Map(
    [...others, ...changed.map(({ item }) => item)].map((node) => [
      node.id,
      captionOf(node)[language].trim().split('\n')[0],
    ]),
  )
  const lastWith = new Map([...captions].map(([id, caption]) => [caption, id]))
  const shared = new Set(
    [...captions].flatMap(([id, caption]) => (lastWith.get(caption) === id ? [] : [caption])),
  )
  // The id is only for telling two of one name apart.
  const nameOf = (id: string): string => {
    const caption = captions.get(id)
    return caption && shared.has(caption) ? `${caption} · ${id}` : caption || id
  }
  const settings: DifferenceRow = {
    key: '',
    title: null,
    ids: [],
    difference: 'changed',
    fields: diff.settings,
  }
  return [
    ...(diff.settings.length > 0 ? [settings] : []),
    ...changed.map(({ item, ...entry }) => ({
      ...entry,
      key: `node ${item.id}`,
      ids: [item.id],
      type: item.type,
      title: nameOf(item.id),
    })),
    ...entriesOf<WorkflowEdge>(diff.edges).map(({ item, ...entry }) => ({
      ...entry,
      key: edgeId(item),
      ids: [item.from, item.to],
      title: `${nameOf(item.from)} → ${nameOf(item.to)}`,
    })),
  ]
}

/** Both definitions on one canvas, with what differs marked, and the nodes to open the view on. */
export function compare(
  before: Definition,
  after: Definition,
  language: Language,
): { rows: DifferenceRow[]; moved: number; elements: Elements; focus: string[] } {
  const diff = diffDefinitions(before, after)
  // Storing an automatic layout moves nothing.
  const moved = diff.nodes.moved.filter((node) => node.before.position).map((node) => node.after.id)
  const both = {
    ...after,
    nodes: [...after.nodes, ...diff.nodes.removed],
    edges: [...after.edges, ...diff.edges.removed],
  }
  const marks = new Map<string, Difference>([
    ...moved.map((id) => [id, 'moved'] as const),
    ...entriesOf<WorkflowNode>(diff.nodes).map(({ item, difference }) => [item.id, difference] as const),
  ])
  const looks = new Map(
    entriesOf<WorkflowEdge>(diff.edges).map(({ item, difference }) => [edgeId(item), difference]),
  )
  const elements = elementsOf(both, {
    positions: apart(both, diff.nodes.removed),
    language,
    marksOf: (id) => ({ difference: marks.get(id) }),
    lookOf: (edge) => looks.get(edgeId(edge)),
  })
  const rows = rowsOf(diff, after.nodes, language)
  const touched = [...new Set(rows.length > 0 ? rows.flatMap(({ ids }) => ids) : moved)]
  return {
    rows,
    elements,
    moved: moved.length,
    focus: touched.length > MOST_IN_FOCUS ? touched.slice(0, 1) : touched,
  }
}

/** A removed node steps aside if another has taken its place, as after a change of id. */
function apart(both: Definition, removed: WorkflowNode[]): Map<string, Position> {
  const positions = positionsOf(both)
  for (const { id } of removed) {
    const wanted = positions.get(id)
    if (wanted && positions.delete(id)) positions.set(id, freeSpot(wanted, positions.values()))
  }
  return positions
}

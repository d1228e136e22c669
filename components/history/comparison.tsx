'use client'

import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useMemo, useState } from 'react'
import type { Definition, Position, WorkflowEdge, WorkflowNode } from '@/lib/workflow/definition'
import { type Changed, diffDefinitions, type FieldChange, type ListDiff } from '@/lib/workflow/edits/diff'
import { captionOf, type Difference, edgeId, elementsOf } from '../canvas/elements'
import { freeSpot } from '../canvas/geometry'
import { positionsOf } from '../canvas/layout'
import { ViewCanvas } from '../canvas/view-canvas'
import { Badge, type Tone } from '../ui/badge'
import { Button } from '../ui/button'
import { useHydrated } from '../ui/use-hydrated'
import { ValueChange } from './value-change'

interface Entry<Item> {
  item: Item
  difference: Difference
  fields: FieldChange[]
}

const TONES: Record<Difference, Tone> = {
  added: 'good',
  removed: 'danger',
  changed: 'warning',
  moved: 'neutral',
}
const SHOWN_AT_FIRST = 50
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

/** Two revisions on one canvas, and their differences field by field. */
export function Comparison({ before, after }: { before: Definition; after: Definition }): ReactNode {
  const t = useTranslations()
  const language = useLocale()
  const hydrated = useHydrated()
  const [selected, setSelected] = useState<string | null>(null)
  const [all, setAll] = useState(false)
  const { diff, nodes, edges, elements } = useMemo(() => {
    const diff = diffDefinitions(before, after)
    // Storing an automatic layout moves nothing.
    diff.nodes.moved = diff.nodes.moved.filter((node) => node.before.position)
    const [nodes, edges] = [entriesOf<WorkflowNode>(diff.nodes), entriesOf<WorkflowEdge>(diff.edges)]
    const both = {
      ...after,
      nodes: [...after.nodes, ...diff.nodes.removed],
      edges: [...after.edges, ...diff.edges.removed],
    }
    const marks = new Map<string, Difference>([
      ...diff.nodes.moved.map((node) => [node.after.id, 'moved'] as const),
      ...nodes.map(({ item, difference }) => [item.id, difference] as const),
    ])
    const looks = new Map(edges.map(({ item, difference }) => [edgeId(item), difference]))
    const elements = elementsOf(both, {
      positions: apart(both, diff.nodes.removed),
      language,
      marksOf: (id) => ({ difference: marks.get(id) }),
      lookOf: (edge) => looks.get(edgeId(edge)),
    })
    return { diff, nodes, edges, elements }
  }, [before, after, language])

  const rows = [
    ...(diff.settings.length > 0
      ? [
          {
            key: '',
            title: t('workflowForm.title'),
            ids: [],
            difference: 'changed' as const,
            fields: diff.settings,
          },
        ]
      : []),
    ...nodes.map(({ item, ...entry }) => ({
      ...entry,
      key: `node ${item.id}`,
      ids: [item.id],
      title: [...new Set([captionOf(item)[language], item.id])].filter(Boolean).join(' · '),
    })),
    ...edges.map(({ item, ...entry }) => ({
      ...entry,
      key: edgeId(item),
      ids: [item.from, item.to],
      title: `${item.from} → ${item.to}`,
    })),
  ]
  const shown = rows.filter(({ ids }) => selected === null || ids.includes(selected))
  const touched = [
    ...new Set([
      ...rows.flatMap(({ ids }) => ids),
      ...(rows.length === 0 ? diff.nodes.moved.map((node) => node.after.id) : []),
    ]),
  ]
  return (
    <div className="grid min-h-0 flex-1 lg:grid-cols-[minmax(0,1fr)_24rem]">
      <div className="max-lg:h-96">
        {hydrated && (
          <ViewCanvas
            label={t('history.graph')}
            elements={elements}
            focus={touched.length > MOST_IN_FOCUS ? touched.slice(0, 1) : touched}
            selected={selected}
            onSelect={setSelected}
          />
        )}
      </div>
      <section
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus.
        tabIndex={0}
        aria-label={t('history.differences')}
        className="min-h-0 space-y-4 overflow-y-auto p-4 -outline-offset-2 max-lg:border-t lg:border-l"
      >
        {shown.length === 0 && (
          <p className="text-muted">{t(selected === null ? 'history.same' : 'history.sameNode')}</p>
        )}
        {shown.slice(0, all ? undefined : SHOWN_AT_FIRST).map(({ key, title, difference, fields }) => (
          <div key={`${difference} ${key}`} className="space-y-1.5">
            <h3 className="flex items-start gap-2 font-medium">
              <Badge tone={TONES[difference]}>{t(`canvas.${difference}`)}</Badge>
              <span className="min-w-0">{title}</span>
            </h3>
            {fields.map((field) => (
              <ValueChange
                key={field.key}
                name={field.key}
                before={field.before}
                after={field.after}
                labels={[t('history.before'), t('history.after')]}
              />
            ))}
          </div>
        ))}
        {!all && shown.length > SHOWN_AT_FIRST && (
          <Button size="small" onClick={() => setAll(true)}>
            {t('problems.showAll', { count: shown.length })}
          </Button>
        )}
        {selected === null && diff.nodes.moved.length > 0 && (
          <p className="text-muted">{t('history.moved', { count: diff.nodes.moved.length })}</p>
        )}
      </section>
    </div>
  )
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

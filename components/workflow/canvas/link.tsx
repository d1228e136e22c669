import { BaseEdge, type EdgeProps, getBezierPath } from '@xyflow/react'
import { useTranslations } from 'next-intl'
import { type CSSProperties, memo, type ReactNode, use } from 'react'
import { CanvasEditing } from './canvas-editing'
import type { LinkEdge, LinkLook } from './elements'

const LOOKS: Partial<Record<LinkLook, CSSProperties>> = {
  faint: { strokeDasharray: '4 4', opacity: 0.6 },
  added: { stroke: 'var(--color-good)', strokeWidth: 2.5 },
  removed: { stroke: 'var(--color-danger)', strokeWidth: 2.5, strokeDasharray: '5 4' },
  changed: { stroke: 'var(--color-warning)', strokeWidth: 2.5 },
}
const FAILURE: CSSProperties = { stroke: 'var(--color-danger)' }
const CORNER = 8
const LEAD_OUT = 24
const LEAD_IN = 14

export const Link = memo(function Link(props: EdgeProps<LinkEdge>): ReactNode {
  const t = useTranslations('canvas')
  const editing = use(CanvasEditing)
  const { data, markerEnd, selected } = props
  const [path, x, y] = data?.lane == null ? getBezierPath(props) : roundBy(data.lane, props)
  return (
    <>
      <BaseEdge
        path={path}
        markerEnd={markerEnd}
        style={{ ...(data?.failure && !selected && FAILURE), ...(data?.look && LOOKS[data.look]) }}
      />
      {editing && data && (
        // biome-ignore lint/a11y/noStaticElementInteractions: by keyboard, the edge's settings have this button.
        <g
          transform={`translate(${x} ${y})`}
          data-insert
          onClick={(event) => {
            event.stopPropagation()
            editing.insertOn(data.edge)
          }}
          className="cursor-pointer"
        >
          <title>{t('insert')}</title>
          <circle r={9} className="fill-accent" />
          <path d="M-4 0h8M0 -4v8" strokeWidth={1.75} className="stroke-on-accent" />
        </g>
      )}
    </>
  )
})

/** Down, across to the lane, along it, and across to the target, with rounded corners. */
function roundBy(
  lane: number,
  { sourceX, sourceY, targetX, targetY }: EdgeProps,
): [path: string, x: number, y: number] {
  const [leave, arrive] = [sourceY + LEAD_OUT, targetY - LEAD_IN]
  const points: [number, number][] = [
    [sourceX, sourceY],
    [sourceX, leave],
    [lane, leave],
    [lane, arrive],
    [targetX, arrive],
    [targetX, targetY],
  ]
  const corners = points.slice(1, -1).map(([x, y], index) => {
    const towards = ([toX, toY] = [x, y]): string => {
      const share = Math.min(0.5, CORNER / (Math.hypot(toX - x, toY - y) || 1))
      return `${x + (toX - x) * share} ${y + (toY - y) * share}`
    }
    return `L${towards(points[index])}Q${x} ${y} ${towards(points[index + 2])}`
  })
  return [`M${sourceX} ${sourceY}${corners.join('')}L${targetX} ${targetY}`, lane, (leave + arrive) / 2]
}

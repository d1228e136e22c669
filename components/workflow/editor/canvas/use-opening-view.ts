import { useReactFlow, type Viewport } from '@xyflow/react'
import type { RefObject } from 'react'
import { readStored, writeStored } from '@/components/ui/use-stored'
import { NODE_SIZE } from '@/lib/workflow/placing'
import { useEditor } from '../editor-context'

const ZOOM = { least: 0.75, most: 1 }
const MARGIN = 48

/** Opens where this browser left off. The first time: on the whole graph if it is legible so, else on its start. */
export function useOpeningView(frame: RefObject<HTMLElement | null>): {
  open(): void
  remember(view: Viewport): void
} {
  const { workflowId, definition, positions } = useEditor()
  const flow = useReactFlow()
  const key = `paicha.view.${workflowId}`
  return {
    remember: (view) => writeStored(key, view),
    open() {
      const { width = 0, height = 0 } = frame.current?.getBoundingClientRect() ?? {}
      const places = [...positions.values()]
      const last = readStored<Viewport>(key)
      const shows = ({ x, y, zoom }: Viewport): boolean =>
        places.some(
          (at) =>
            Math.abs(at.x * zoom + x - width / 2) < width / 2 &&
            Math.abs(at.y * zoom + y - height / 2) < height / 2,
        )
      if (last && shows(last)) return void flow.setViewport(last)
      if (places.length === 0) return
      const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)]
      const [left, right, top] = [Math.min(...xs), Math.max(...xs) + NODE_SIZE.width, Math.min(...ys)]
      const [across, down] = [
        (width - MARGIN) / (right - left),
        (height - 2 * MARGIN) / (Math.max(...ys) + NODE_SIZE.height - top),
      ]
      const zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, across, down))
      const start = positions.get(definition.start) ?? { x: left, y: top }
      const centre = across >= zoom ? (left + right) / 2 : start.x + NODE_SIZE.width / 2
      void flow.setViewport({
        x: width / 2 - centre * zoom,
        y: MARGIN - (down >= zoom ? top : start.y) * zoom,
        zoom,
      })
    },
  }
}

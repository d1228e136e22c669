import { MiniMap, type ReactFlowState, useStore } from '@xyflow/react'
import type { ReactNode } from 'react'
import { NODE_SIZE } from './geometry'

export function Overview(): ReactNode {
  return (
    <MiniMap
      pannable
      zoomable
      width={120}
      height={140}
      nodeComponent={MapNode}
      className="overflow-hidden rounded-md border max-sm:hidden"
    />
  )
}

/** The first node draws them all: painting a thousand elements on each frame of a drag costs frames. */
function MapNode({ id }: { id: string }): ReactNode {
  return useStore(({ nodes }) => nodes[0]?.id === id) && <AllNodes />
}

function AllNodes(): ReactNode {
  return <path d={useStore(outlineOf)} className="fill-edge" />
}

function outlineOf({ nodes }: ReactFlowState): string {
  return nodes
    .map(
      ({ position: { x, y }, width = NODE_SIZE.width, height = NODE_SIZE.height }) =>
        `M${x} ${y}h${width}v${height}h${-width}z`,
    )
    .join('')
}

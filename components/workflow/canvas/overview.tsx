import { MiniMap, useNodes } from '@xyflow/react'
import { createContext, type ReactNode, use } from 'react'
import { NODE_SIZE } from '@/lib/workflow/placing'

const FirstNode = createContext<string | undefined>(undefined)

export function Overview(): ReactNode {
  return (
    <FirstNode value={useNodes()[0]?.id}>
      <MiniMap
        pannable
        zoomable
        width={120}
        height={140}
        nodeComponent={MapNode}
        className="overflow-hidden rounded-md border max-sm:hidden"
      />
    </FirstNode>
  )
}

/** The first node draws them all: painting a thousand elements on each frame of a drag costs frames. */
function MapNode({ id }: { id: string }): ReactNode {
  return use(FirstNode) === id && <AllNodes />
}

function AllNodes(): ReactNode {
  const boxes = useNodes().map(
    ({ position: { x, y }, width = NODE_SIZE.width, height = NODE_SIZE.height }) =>
      `M${x} ${y}h${width}v${height}h${-width}z`,
  )
  return <path d={boxes.join('')} className="fill-edge" />
}

import { useLocale } from 'next-intl'
import { useMemo, useRef } from 'react'
import { type Elements, elementsOf, type NodeMarks, reusing } from '@/components/workflow/canvas/elements'
import { lookInRun } from '@/components/workflow/canvas/run-graph'
import type { NodeStatus } from '@/components/workflow/canvas/status-icon'
import { nodesOf } from '@/lib/workflow/validate/problem'
import { useEditor } from '../editor-context'

/** The draft as React Flow draws it, with its problems, the selection and a test run's progress. */
export function useElements(statuses: ReadonlyMap<string, NodeStatus> | null): Elements {
  const { definition, positions, problems, selection, editable } = useEditor()
  const language = useLocale()
  const plain = useMemo(() => {
    const counts = new Map<string, NodeMarks>()
    for (const problem of problems) {
      const key = problem.severity === 'error' ? 'errors' : 'warnings'
      for (const id of nodesOf(problem))
        counts.set(id, { ...counts.get(id), [key]: (counts.get(id)?.[key] ?? 0) + 1 })
    }
    return elementsOf(definition, {
      positions,
      language,
      editable,
      marksOf: (id) => ({ ...counts.get(id), ...(statuses && { status: statuses.get(id) ?? 'pending' }) }),
      lookOf: (edge) => (statuses ? lookInRun(statuses, edge) : undefined),
    })
  }, [definition, positions, problems, language, editable, statuses])

  const drawn = useRef<Elements>({ nodes: [], edges: [] })
  return useMemo(() => {
    const [nodes, edges] = [new Set(selection.nodes), new Set(selection.edges)]
    drawn.current = {
      nodes: reusing(
        drawn.current.nodes,
        plain.nodes.map((node) => (nodes.has(node.data.nodeId) ? { ...node, selected: true } : node)),
      ),
      edges: reusing(
        drawn.current.edges,
        plain.edges.map((edge) => (edges.has(edge.id) ? { ...edge, selected: true } : edge)),
      ),
    }
    return drawn.current
  }, [plain, selection])
}

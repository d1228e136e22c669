import type { NodeStatus } from '@/components/workflow/canvas/status-icon'
import type { RunState } from '@/lib/engine/runs/read/read-run'

/** Each node's latest state, in the order in which the run reached them. */
export function nodeStatuses({
  id,
  steps,
  questions,
}: Pick<RunState, 'id' | 'steps' | 'questions'>): Map<string, NodeStatus> {
  const states = new Map(
    questions.filter(({ runId }) => runId === id).map(({ nodeId, state }) => [nodeId, state]),
  )
  const unanswered = (nodeId: string): boolean => ['closed', 'timed_out'].includes(states.get(nodeId) ?? '')
  return new Map(
    steps.map(({ nodeId, status }) => [
      nodeId,
      status === 'succeeded' && unanswered(nodeId) ? 'unanswered' : status,
    ]),
  )
}

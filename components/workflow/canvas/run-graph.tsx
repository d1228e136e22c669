import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useMemo } from 'react'
import type { RunState } from '@/lib/engine/runs/read/read-run'
import type { Definition, WorkflowEdge } from '@/lib/workflow/definition'
import { ViewCanvas } from './canvas'
import { elementsOf, type LinkLook } from './elements'
import { positionsOf } from './layout'
import type { NodeStatus } from './status-icon'

type Statuses = ReadonlyMap<string, NodeStatus>

/** Where a run stands: the nodes that are busy or have failed, or else the last that it reached. */
export function frontOf(statuses: Statuses): string[] {
  const busy = [...statuses].filter(([, status]) => ['running', 'waiting', 'failed'].includes(status))
  return (busy.length > 0 ? busy : [...statuses].filter(([, status]) => status !== 'skipped').slice(-1)).map(
    ([id]) => id,
  )
}

export function lookInRun(statuses: Statuses, { from, to }: WorkflowEdge): LinkLook | undefined {
  return [from, to].some((id) => (statuses.get(id) ?? 'skipped') === 'skipped') ? 'faint' : undefined
}

export function RunGraph({
  definition,
  statuses,
  ...selection
}: {
  definition: Definition
  statuses: Statuses
  selected: string | null
  onSelect: (nodeId: string | null) => void
}): ReactNode {
  const t = useTranslations('steps')
  const elements = elementsOf(definition, {
    positions: useMemo(() => positionsOf(definition), [definition]),
    language: useLocale(),
    marksOf: (id) => ({ status: statuses.get(id) ?? 'pending' }),
    lookOf: (edge) => lookInRun(statuses, edge),
  })
  return <ViewCanvas label={t('graph')} elements={elements} focus={frontOf(statuses)} {...selection} />
}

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

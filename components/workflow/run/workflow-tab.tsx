'use client'

import { ArrowLeft } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { IconButton } from '@/components/ui/button'
import { CARD } from '@/components/ui/card'
import { useHydrated } from '@/components/ui/use-hydrated'
import { nodeStatuses, RunGraph } from '@/components/workflow/canvas/run-graph'
import { StatusIcon } from '@/components/workflow/canvas/status-icon'
import { usePhrase } from '@/i18n/use-phrase'
import type { RunState } from '@/lib/engine/runs/read/read-run'
import type { Definition } from '@/lib/workflow/definition'
import { titleOf } from '@/lib/workflow/translations'
import { StepDetails } from './step-details'

/** `first` is the node to start on, if any. */
export function WorkflowTab({
  run,
  definition,
  first,
}: {
  run: RunState
  definition: Definition
  first?: string
}): ReactNode {
  const t = useTranslations('steps')
  const say = usePhrase()
  const hydrated = useHydrated()
  const [selected, setSelected] = useState(definition.nodes.find(({ id }) => id === first)?.id ?? null)
  const statuses = nodeStatuses(run)
  const titles = new Map(definition.nodes.map((node) => [node.id, say(titleOf(node, node.id))]))
  return (
    <div
      className={`${CARD} grid overflow-hidden lg:h-[max(30rem,calc(100dvh-15rem))] lg:grid-cols-[minmax(0,1fr)_23rem]`}
    >
      <div className="max-lg:h-96">
        {hydrated && (
          <RunGraph definition={definition} statuses={statuses} selected={selected} onSelect={setSelected} />
        )}
      </div>
      <section aria-label={t('title')} className="flex min-h-0 flex-col max-lg:border-t lg:border-l">
        <div className="flex min-h-11 items-center gap-2 border-b px-4">
          {selected !== null && (
            <IconButton label={t('back')} className="-ml-2" onClick={() => setSelected(null)}>
              <ArrowLeft />
            </IconButton>
          )}
          <h2 className="mr-auto truncate font-semibold">
            {selected === null ? t('title') : titles.get(selected)}
          </h2>
          {selected === null ? (
            <span className="text-muted text-xs">{t('revision', { revision: run.revision })}</span>
          ) : (
            <StatusIcon status={statuses.get(selected) ?? 'pending'} />
          )}
        </div>
        {selected === null ? (
          <ol className="overflow-y-auto py-1">
            {[...statuses].map(([id, status]) => (
              <li key={id}>
                <button
                  type="button"
                  disabled={!hydrated}
                  onClick={() => setSelected(id)}
                  className="flex w-full items-center gap-2 px-4 py-1.5 text-left -outline-offset-2 hover:bg-subtle"
                >
                  <StatusIcon status={status} />
                  <span className={status === 'skipped' ? 'text-muted' : undefined}>{titles.get(id)}</span>
                </button>
              </li>
            ))}
          </ol>
        ) : (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold nothing else to focus.
          <div tabIndex={0} className="space-y-3 overflow-y-auto p-4 -outline-offset-2">
            <StepDetails
              key={selected}
              runId={run.id}
              version={run.version}
              passes={run.steps.filter(({ nodeId }) => nodeId === selected)}
            />
          </div>
        )}
      </section>
    </div>
  )
}

import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useState } from 'react'
import { Callout, FailureNote } from '@/components/ui/callout'
import { Select } from '@/components/ui/field'
import { JsonView, TextView } from '@/components/ui/json-view'
import { Link } from '@/components/ui/link'
import { getJson, type Outcome } from '@/components/ui/outcome'
import { useClock } from '@/components/ui/use-clock'
import { usePhrase } from '@/i18n/use-phrase'
import type { StepDetail } from '@/lib/engine/runs/read/get-step'
import type { RunStep } from '@/lib/engine/runs/read/read-run'
import { StatusBadge } from './badges'

/** What went into and came out of one node. `passes` are its steps, one for each time round a loop. */
export function StepDetails({
  runId,
  version = 0,
  passes,
}: {
  runId: string
  version?: number
  passes: RunStep[]
}): ReactNode {
  const t = useTranslations('steps')
  const [chosen, setChosen] = useState<number | null>(null)
  const step = passes.find(({ pass }) => pass === chosen) ?? passes.at(-1)
  if (!step) return <p className="text-muted">{t('notReached')}</p>
  return (
    <>
      {passes.length > 1 && (
        <Select
          aria-label={t('pass', { pass: step.pass })}
          value={step.pass}
          onChange={({ target }) => setChosen(Number(target.value))}
        >
          {passes.map(({ pass }) => (
            <option key={pass} value={pass}>
              {t('pass', { pass })}
            </option>
          ))}
        </Select>
      )}
      {step.status === 'skipped' ? (
        <p className="text-muted">{t('skipped')}</p>
      ) : (
        <Pass
          key={`${step.nodeId} ${step.pass} ${step.status}`}
          runId={runId}
          step={step}
          version={step.status === 'running' || step.status === 'waiting' ? version : 0}
        />
      )}
    </>
  )
}

/** Loads again when `version` changes, since an unfinished step gains tries and child runs. */
function Pass({
  runId,
  step: { nodeId, pass },
  version,
}: {
  runId: string
  step: RunStep
  version: number
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const clock = useClock()
  const [loaded, setLoaded] = useState<Outcome<StepDetail> | null>(null)
  // biome-ignore lint/correctness/useExhaustiveDependencies: `version` is what asks for the new load.
  useEffect(() => {
    let current = true
    void getJson<StepDetail>(
      `/api/v1/runs/${runId}/steps?${new URLSearchParams({ nodeId, pass: String(pass) })}`,
    ).then((outcome) => current && setLoaded(outcome))
    return () => {
      current = false
    }
  }, [runId, nodeId, pass, version])
  if (!loaded) return <p className="text-muted">{t('run.working')}</p>
  if (!loaded.ok) return <FailureNote failure={loaded} />
  const { input, output, error, milliseconds, log, failedTries, children, wakeAt } = loaded.value
  return (
    <>
      {milliseconds !== null && <p className="text-muted text-xs">{t('steps.took', { milliseconds })}</p>}
      {error && <Callout tone="danger">{say(error.messageI18n)}</Callout>}
      {wakeAt && <Callout>{t('steps.goesOn', { when: clock.moment(wakeAt) })}</Callout>}
      {failedTries.length > 0 && (
        <details className="space-y-2">
          <summary className="text-muted text-xs">
            {t('steps.failedTries', { count: failedTries.length })}
          </summary>
          {failedTries.map((failed) => (
            <div key={failed.retryAt} className="space-y-1">
              <Callout tone="warning">{say(failed.error.messageI18n)}</Callout>
              {failed.log && <TextView label={t('steps.log')} text={failed.log} />}
            </div>
          ))}
        </details>
      )}
      {children.length > 0 && <ChildRuns runs={children} />}
      {log && <TextView label={t('steps.log')} text={log} />}
      {output && <JsonView label={t('steps.output')} value={output} />}
      {input && <JsonView label={t('steps.input')} value={input} />}
    </>
  )
}

function ChildRuns({ runs }: { runs: StepDetail['children'] }): ReactNode {
  const t = useTranslations('steps')
  return (
    <ul className="max-h-60 divide-y overflow-y-auto rounded-md border">
      {runs.map(({ id, status }, index) => (
        <li key={id}>
          <Link
            href={`/runs/${id}?tab=workflow`}
            className="flex items-center justify-between px-2.5 py-1.5 hover:bg-subtle"
          >
            {t('child', { number: index + 1 })}
            <StatusBadge status={status} />
          </Link>
        </li>
      ))}
    </ul>
  )
}

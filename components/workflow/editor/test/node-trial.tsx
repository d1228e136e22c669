import { MousePointerClick, Pin, Play } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { Button } from '@/components/ui/button'
import { FailureNote } from '@/components/ui/callout'
import { EmptyState } from '@/components/ui/card'
import { getJson } from '@/components/ui/outcome'
import { readJson } from '@/components/ui/read-json'
import { useAction } from '@/components/ui/use-action'
import { readStored, writeStored } from '@/components/ui/use-stored'
import { captionOf } from '@/components/workflow/canvas/caption'
import { useTypedInput } from '@/components/workflow/library/use-typed-input'
import { StepDetails } from '@/components/workflow/run/step-details'
import { SubjectField, TrialResult } from '@/components/workflow/tools/trial-result'
import { usePhrase } from '@/i18n/use-phrase'
import type { StepDetail } from '@/lib/engine/runs/read/get-step'
import type { Trial } from '@/lib/engine/runs/trials'
import type { Run } from '@/lib/report/runs/get-run'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { useEditor } from '../editor-context'
import { asObject } from '../fields/binding'
import { CodeField } from '../fields/code-field'
import { Section } from '../fields/section'
import { TriedForm } from '../inspector/form-preview'

interface Pinned {
  text?: string
  subject?: string
}

export function NodeTrial({ node, run }: { node: WorkflowNode | undefined; run: Run | null }): ReactNode {
  const t = useTranslations('trial')
  if (!node || node.type === 'note')
    return <EmptyState icon={MousePointerClick} title={t('choose')} hint={t('chooseHint')} />
  return <ChosenNode key={node.id} node={node} run={run} />
}

function ChosenNode({ node, run }: { node: WorkflowNode; run: Run | null }): ReactNode {
  const t = useTranslations('trial')
  const say = usePhrase()
  const { userId, workflowId, definition, actions, whenSaved } = useEditor()
  const pinned = useTypedInput(`trial.${workflowId}.${node.id}`)
  const [text, subject] = [pinned.textOf('input'), pinned.textOf('subject')]
  function pin({ text = '', subject = '' }: Pinned): void {
    pinned.set('input', text)
    pinned.set('subject', subject)
  }
  // Release 0.1.0 kept it here, secrets and all.
  const takeOver = useEffectEvent(() => {
    const key = `paicha.pinned.${userId}.${workflowId}.${node.id}`
    const earlier = readStored<Pinned>(key)
    if (earlier) pin(earlier)
    writeStored(key, null)
  })
  useEffect(() => takeOver(), [])
  const [trial, setTrial] = useState<Trial | null>(null)
  const action = useAction()
  const passes = run?.steps.filter(({ nodeId }) => nodeId === node.id) ?? []
  const reached = passes.findLast(({ status }) => status !== 'skipped')

  function start(): void {
    setTrial(null)
    action.run(async () => {
      const input = readJson(text.trim() || '{}', t('input'), true)
      return input.ok
        ? whenSaved((revision) =>
            actions.tryNode({
              revision,
              nodeId: node.id,
              input: asObject(input.value),
              subject: subject || undefined,
            }),
          )
        : input
    }, setTrial)
  }

  function pinFrom({ id, vulnerabilityId }: Run, pass: number): void {
    action.run(
      () =>
        getJson<StepDetail>(
          `/api/v1/runs/${id}/steps?${new URLSearchParams({ nodeId: node.id, pass: String(pass) })}`,
        ),
      ({ input }) => pin({ text: JSON.stringify(input ?? {}, null, 2), subject: vulnerabilityId }),
    )
  }

  return (
    <div className="space-y-4 overflow-y-auto p-4">
      <h2 className="font-semibold">{say(captionOf(node))}</h2>
      <CodeField
        label={t('input')}
        hint={t('inputHint')}
        syntax="json"
        placeholder="{}"
        value={text}
        onChange={(to) => pinned.set('input', to ?? '')}
      />
      {definition.kind === 'triage' && (node.type === 'tool' || node.type === 'report') && (
        <SubjectField value={subject} onChange={(to) => pinned.set('subject', to)} />
      )}
      <div className="flex flex-wrap gap-1.5">
        <Button size="small" variant="primary" busy={action.pending} onClick={start}>
          {!action.pending && <Play />}
          {t('runNode')}
        </Button>
        {run && reached && (
          <Button size="small" onClick={() => pinFrom(run, reached.pass)}>
            <Pin />
            {t('pin')}
          </Button>
        )}
      </div>
      <FailureNote failure={action.failure} />
      {trial && <TrialResult trial={trial} />}
      {trial?.form && <TriedForm form={trial.form} />}
      {run && (
        <Section title={t('inRun')} open>
          <StepDetails runId={run.id} passes={passes} />
        </Section>
      )}
    </div>
  )
}

import { ExternalLink } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { calledWorkflow, type WorkflowSetup } from '@/lib/workflow/validate/setup'
import { useEditor } from '../editor-context'
import { asObject, asText, bind } from '../fields/binding'
import { CodeField } from '../fields/code-field'
import { ChoiceSetting, NumberSetting, TextSetting } from '../fields/plain-fields'
import { RecordField } from '../fields/record-field'
import { type NodeFormProps, OutputKey } from './output-key'

export function SubworkflowForm(props: NodeFormProps): ReactNode {
  return (
    <>
      <CalledWorkflow {...props} />
      <PassedValues {...props} usual="output" />
    </>
  )
}

export function ForeachForm(props: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const list = useId()
  const at = bind(props.node, props.patch)
  return (
    <>
      <CodeField label={t('over')} hint={t('overHint')} syntax="path" {...at('over')} />
      <CalledWorkflow {...props} />
      <div className="grid grid-cols-2 gap-3">
        <TextSetting label={t('itemName')} placeholder="item" list={list} {...at('as')} />
        <NumberSetting label={t('concurrency')} placeholder="4" min={1} step={1} {...at('concurrency')} />
      </div>
      <datalist id={list}>
        {useCalled(props.node)?.inputs?.map(({ key }) => (
          <option key={key} value={key} />
        ))}
      </datalist>
      <PassedValues {...props} usual="results" given={['index', asText(props.node.as) || 'item']} />
    </>
  )
}

export function WaitForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const at = bind(node, patch)
  const kind = node.until != null ? 'until' : typeof node.seconds === 'string' ? 'computed' : 'seconds'
  const starts = { seconds: { seconds: 60 }, computed: { seconds: '' }, until: { until: '' } }
  return (
    <>
      <ChoiceSetting
        label={t('waitKind')}
        options={(['seconds', 'computed', 'until'] as const).map((each) => [each, t(`waitKinds.${each}`)])}
        value={kind}
        onChange={(to) => patch({ seconds: undefined, until: undefined, ...starts[to as typeof kind] })}
      />
      {kind === 'seconds' && <NumberSetting label={t('seconds')} min={0} {...at('seconds')} />}
      {kind === 'computed' && (
        <CodeField label={t('seconds')} hint={t('valuesHint')} syntax="template" {...at('seconds')} />
      )}
      {kind === 'until' && (
        <CodeField
          label={t('until')}
          hint={t('valuesHint')}
          syntax="template"
          placeholder="2026-04-23T17:00:00+08:00"
          {...at('until')}
        />
      )}
    </>
  )
}

function useCalled(node: WorkflowNode): WorkflowSetup | undefined {
  return calledWorkflow(useEditor().setup, node.workflow_id)
}

function CalledWorkflow({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const say = usePhrase()
  const { workflows = [] } = useEditor().setup
  const chosen = useCalled(node)
  const link = chosen && (
    <a
      href={`/workflows/${encodeURIComponent(chosen.id)}`}
      target="_blank"
      rel="noopener"
      className="inline-flex items-center gap-1 text-accent hover:underline"
    >
      {t('openWorkflow')}
      <ExternalLink className="size-3" />
    </a>
  )
  return (
    <ChoiceSetting
      label={t('workflow')}
      hint={link ?? t('workflowHint')}
      options={workflows.map(({ id, name, published }) => [
        id,
        published ? say(name) : t('unpublished', { name: say(name) }),
      ])}
      value={chosen?.id ?? asText(node.workflow_id)}
      onChange={(to = '') => patch({ workflow_id: to })}
    />
  )
}

function PassedValues({
  node,
  patch,
  usual,
  given = [],
}: NodeFormProps & { usual: string; given?: string[] }): ReactNode {
  const t = useTranslations('forms')
  const taken = [...given, ...Object.keys(asObject(node.inputs_const))]
  const expected = useCalled(node)?.inputs?.filter(({ key }) => !taken.includes(key))
  const at = bind(node, patch)
  return (
    <>
      <RecordField
        name="inputs_mapping"
        label={t('mapping')}
        hint={t('mappingHint')}
        paths
        expected={expected}
        {...at('inputs_mapping')}
      />
      <RecordField name="inputs_const" label={t('constants')} literal {...at('inputs_const')} />
      <OutputKey usual={usual} {...at('output_key')} />
    </>
  )
}

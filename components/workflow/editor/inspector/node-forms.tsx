import { ExternalLink } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useId } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import { typeOf } from '@/lib/workflow/definition'
import { FLOW_TYPES } from '@/lib/workflow/nodes/flow'
import { sendsBody, WORK_TYPES } from '@/lib/workflow/nodes/work'
import { calledWorkflow } from '@/lib/workflow/validate/setup'
import { type BuiltInTypes, settingText } from '@/lib/workflow/vocabulary'
import { useEditor } from '../editor-context'
import { asJson, asObject, asText, bind } from '../fields/binding'
import { Group } from '../fields/code-field'
import { JsonBox } from '../fields/json-field'
import { ChoiceSetting, NumberSetting } from '../fields/plain-fields'
import { AskForm } from './ask-form'
import { type NodeFormProps, SettingField, SettingsForm } from './setting-field'

type Form = (props: NodeFormProps) => ReactNode

/** The types that need more than their settings in turn. */
const OWN_FORMS = new Map<string, Form>([
  ['ask', AskForm],
  ['tool', ToolForm],
  ['llm', LlmForm],
  ['http_request', RequestForm],
  ['subworkflow', CallForm],
  ['foreach', CallForm],
  ['wait', WaitForm],
  ['note', NoteForm],
] satisfies [keyof BuiltInTypes, Form][])

export function NodeForm(props: NodeFormProps): ReactNode {
  const Chosen = OWN_FORMS.get(typeOf(props.node)) ?? SettingsForm
  return <Chosen {...props} />
}

function ToolForm(props: NodeFormProps): ReactNode {
  const say = usePhrase()
  const { tools } = useEditor().setup
  const tool = tools.find(({ name }) => name === props.node.tool_name)
  return (
    <>
      <SettingField
        {...props}
        name="tool_name"
        hint={tool && say(tool.description)}
        options={tools.map(({ name }) => [name, name])}
      />
      <SettingField {...props} name="args" expected={tool?.args} />
      {Object.keys(asObject(props.node.tool_args)).length > 0 && <SettingField {...props} name="tool_args" />}
      <SettingField {...props} name="output_key" />
    </>
  )
}

const FIRST_SCHEMA = { type: 'object', properties: { answer: { type: 'string' } }, required: ['answer'] }

function LlmForm(props: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const models = useEditor().setup.models.map((model) => [model, model] as const)
  const checked = props.node.schema != null
  return (
    <>
      <SettingField {...props} name="prompt" tall />
      <SettingField {...props} name="system" />
      <SettingField {...props} name="model" options={[['', t('largeModel')], ...models]} />
      <ChoiceSetting
        label={t('replyKind')}
        options={[
          ['', t('replyText')],
          ['json', t('replyJson')],
        ]}
        value={checked ? 'json' : ''}
        onChange={(kind) => props.patch({ schema: kind ? FIRST_SCHEMA : undefined })}
      />
      {checked && <SettingField {...props} name="schema" />}
      <SettingField {...props} name="temperature" min={0} />
      <SettingField {...props} name="output_key" />
    </>
  )
}

function RequestForm(props: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const label = usePhrase()(WORK_TYPES.http_request.settings.body.label)
  const { node, patch } = props
  const { body } = node
  const kind = body == null ? '' : typeof body === 'string' ? 'text' : 'json'
  return (
    <>
      <SettingField {...props} name="method" />
      <SettingField {...props} name="url" />
      <SettingField {...props} name="headers" />
      {(kind || sendsBody(asText(node.method))) && (
        <ChoiceSetting
          label={t('bodyKind')}
          options={[
            ['', t('noBody')],
            ['json', 'JSON'],
            ['text', t('textBody')],
          ]}
          value={kind}
          onChange={(to) =>
            patch({
              body: to && (to === 'text' ? asText(body) : (asJson(asText(body)) ?? {})),
              template_body: to === 'json' || undefined,
            })
          }
        />
      )}
      {kind === 'text' && <SettingField {...props} name="body" />}
      {kind === 'json' && (
        <Group label={label}>
          <JsonBox name="body" label={label} {...bind(node, patch)('body')} />
          <SettingField
            {...props}
            name="template_body"
            onChange={(on) => patch({ template_body: on === true })}
          />
        </Group>
      )}
      <SettingField
        {...props}
        name="fail_on_status"
        value={node.fail_on_status !== false}
        onChange={(on) => patch({ fail_on_status: on ? undefined : false })}
      />
      <SettingField {...props} name="follow_redirects" />
      <SettingField {...props} name="response_key" />
    </>
  )
}

function CallForm(props: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const say = usePhrase()
  const list = useId()
  const { setup } = useEditor()
  const { node, patch } = props
  const called = calledWorkflow(setup, node.workflow_id)
  const perItem = node.type === 'foreach'
  const given = [
    ...(perItem ? ['index', settingText(node, 'as')] : []),
    ...Object.keys(asObject(node.inputs_const)),
  ]
  const hint = called && (
    <a
      href={`/workflows/${encodeURIComponent(called.id)}`}
      target="_blank"
      rel="noopener"
      className="inline-flex items-center gap-1 text-accent hover:underline"
    >
      {t('openWorkflow')}
      <ExternalLink className="size-3" />
    </a>
  )
  return (
    <>
      {perItem && <SettingField {...props} name="over" />}
      <SettingField
        {...props}
        name="workflow_id"
        {...(hint && { hint })}
        options={(setup.workflows ?? []).map(({ id, name, published }) => [
          id,
          published ? say(name) : t('unpublished', { name: say(name) }),
        ])}
        value={called?.id ?? asText(node.workflow_id)}
        onChange={(to = '') => patch({ workflow_id: to })}
      />
      {perItem && (
        <div className="grid grid-cols-2 gap-3">
          <SettingField {...props} name="as" list={list} />
          <SettingField {...props} name="concurrency" min={1} step={1} />
          <datalist id={list}>
            {called?.inputs?.map(({ key }) => (
              <option key={key} value={key} />
            ))}
          </datalist>
        </div>
      )}
      <SettingField
        {...props}
        name="inputs_mapping"
        expected={called?.inputs?.filter(({ key }) => !given.includes(key))}
      />
      <SettingField {...props} name="inputs_const" />
      <SettingField {...props} name="output_key" />
    </>
  )
}

function WaitForm(props: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const label = usePhrase()(FLOW_TYPES.wait.settings.seconds.label)
  const { node, patch } = props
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
      {kind === 'seconds' && <NumberSetting label={label} min={0} {...bind(node, patch)('seconds')} />}
      {kind === 'computed' && <SettingField {...props} name="seconds" />}
      {kind === 'until' && <SettingField {...props} name="until" />}
    </>
  )
}

function NoteForm(props: NodeFormProps): ReactNode {
  return <SettingField {...props} name="text" onChange={(text = '') => props.patch({ text })} />
}

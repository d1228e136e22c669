import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { TextareaField } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import { type NodeType, sendsBody } from '@/lib/workflow/node-types'
import { useEditor } from '../editor-context'
import { asJson, asObject, asText, bind } from '../fields/binding'
import { CodeField, Group } from '../fields/code-field'
import { JsonBox } from '../fields/json-field'
import { ChoiceSetting, FlagSetting, TextSetting } from '../fields/plain-fields'
import { RecordField } from '../fields/record-field'
import { AskForm } from './ask-form'
import { ForeachForm, SubworkflowForm, WaitForm } from './flow-forms'
import { GateForm } from './gate-forms'
import { LlmForm } from './llm-form'
import { type NodeFormProps, OutputKey } from './output-key'

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD']

export const NODE_FORMS: Record<NodeType, (props: NodeFormProps) => ReactNode> = {
  ask: AskForm,
  set: SetForm,
  branch: BranchForm,
  loop: BranchForm,
  tool: ToolForm,
  report: ReportForm,
  python: CodeForm,
  javascript: CodeForm,
  logic: LogicForm,
  llm: LlmForm,
  http_request: RequestForm,
  subworkflow: SubworkflowForm,
  foreach: ForeachForm,
  gate: GateForm,
  wait: WaitForm,
  note: NoteForm,
}

function SetForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  return (
    <RecordField name="values" label={t('values')} hint={t('valuesHint')} {...bind(node, patch)('values')} />
  )
}

function BranchForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  return (
    <CodeField
      label={t('selectKey')}
      hint={t('selectKeyHint')}
      syntax="path"
      placeholder="result"
      {...bind(node, patch)('select_key')}
    />
  )
}

function ToolForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const say = usePhrase()
  const { tools } = useEditor().setup
  const at = bind(node, patch)
  const tool = tools.find(({ name }) => name === node.tool_name)
  return (
    <>
      <ChoiceSetting
        label={t('tool')}
        hint={tool && say(tool.description)}
        options={tools.map(({ name }) => [name, name])}
        {...at('tool_name')}
      />
      <RecordField name="args" label={t('args')} hint={t('argsHint')} expected={tool?.args} {...at('args')} />
      {Object.keys(asObject(node.tool_args)).length > 0 && (
        <RecordField
          name="tool_args"
          label={t('fallbackArgs')}
          hint={t('fallbackArgsHint')}
          literal
          {...at('tool_args')}
        />
      )}
      <OutputKey usual="result" {...at('output_key')} />
    </>
  )
}

function ReportForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const at = bind(node, patch)
  return (
    <>
      <ChoiceSetting
        label={t('language')}
        options={[
          ['', t('languageOfRun')],
          ['zh', '简体中文'],
          ['en', 'English'],
        ]}
        {...at('language')}
      />
      <OutputKey usual="report" {...at('output_key')} />
    </>
  )
}

function CodeForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  return (
    <CodeField
      label={t('code')}
      hint={t('codeHint')}
      tall
      syntax={node.type === 'javascript' ? 'javascript' : 'python'}
      {...bind(node, patch)('code')}
    />
  )
}

function LogicForm(props: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  return (
    <>
      <TextSetting label={t('task')} long {...bind(props.node, props.patch)('description')} />
      <CodeField
        label={t('code')}
        hint={t('logicCodeHint')}
        tall
        syntax="python"
        {...bind(props.node, props.patch)('code')}
      />
      <BranchForm {...props} />
    </>
  )
}

function RequestForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const at = bind(node, patch)
  const { body } = node
  const kind = body == null ? '' : typeof body === 'string' ? 'text' : 'json'
  return (
    <>
      <ChoiceSetting
        label={t('method')}
        options={METHODS.map((method) => [method, method])}
        {...at('method')}
      />
      <CodeField label={t('url')} syntax="template" placeholder="https://" {...at('url')} />
      <RecordField name="headers" label={t('headers')} hint={t('headersHint')} {...at('headers')} />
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
      {kind === 'text' && <CodeField label={t('body')} syntax="template" {...at('body')} />}
      {kind === 'json' && (
        <Group label={t('body')}>
          <JsonBox name="body" label={t('body')} {...at('body')} />
          <FlagSetting
            label={t('templateBody')}
            value={node.template_body}
            onChange={(on) => patch({ template_body: on === true })}
          />
        </Group>
      )}
      <FlagSetting
        label={t('failOnStatus')}
        value={node.fail_on_status !== false}
        onChange={(on) => patch({ fail_on_status: on ? undefined : false })}
      />
      <FlagSetting label={t('followRedirects')} {...at('follow_redirects')} />
      <OutputKey usual="response" {...at('response_key')} />
    </>
  )
}

function NoteForm({ node, patch }: NodeFormProps): ReactNode {
  return (
    <TextareaField
      label={useTranslations('forms')('note')}
      value={asText(node.text)}
      onChange={({ target }) => patch({ text: target.value })}
    />
  )
}

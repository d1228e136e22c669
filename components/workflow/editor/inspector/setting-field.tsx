import type { ComponentProps, ReactNode } from 'react'
import { usePhrase } from '@/i18n/use-phrase'
import type { WorkflowNode } from '@/lib/workflow/definition'
import { findNodeType, findSetting } from '@/lib/workflow/vocabulary'
import { type Bound, bind, type Patch } from '../fields/binding'
import { CodeField, Group } from '../fields/code-field'
import { JsonBox } from '../fields/json-field'
import { ChoiceSetting, FlagSetting, NumberSetting, TextSetting } from '../fields/plain-fields'
import { RecordField } from '../fields/record-field'

export interface NodeFormProps {
  node: WorkflowNode
  patch: Patch
}

/** What a form knows beyond the node's type, such as the tools that are set up here. */
interface Extras extends Partial<Bound>, Pick<ComponentProps<typeof RecordField>, 'expected' | 'hint'> {
  options?: (readonly [string, string])[]
  /** The id of a list of suggestions. */
  list?: string
  placeholder?: string
  min?: number
  step?: number
  tall?: boolean
}

/** The form of a node type that needs nothing special: each of its settings in turn. */
export function SettingsForm(props: NodeFormProps): ReactNode {
  const names = Object.keys(findNodeType(props.node)?.settings ?? {})
  return names.map((name) => <SettingField key={name} name={name} {...props} />)
}

/** One setting, as the node's type declares it. */
export function SettingField({
  node,
  patch,
  name,
  options,
  expected,
  list,
  min,
  step,
  tall,
  ...given
}: NodeFormProps & Extras & { name: string }): ReactNode {
  const say = usePhrase()
  const setting = findSetting(node, name)
  if (!setting) return null
  const { kind, label, hint, choices } = setting
  const field = { label: say(label), hint: hint && say(hint), ...bind(node, patch)(name), ...given }
  const box = { placeholder: setting.usual ?? setting.example, ...field }
  const offered =
    options ?? (choices && Object.entries(choices).map(([value, text]) => [value, say(text)] as const))
  switch (kind) {
    case 'text':
    case 'long-text':
    case 'output-key':
      if (offered) return <ChoiceSetting {...field} options={offered} />
      return <TextSetting {...box} list={list} long={kind === 'long-text'} />
    case 'number':
      return <NumberSetting {...box} min={min} step={step} />
    case 'flag':
      return <FlagSetting {...field} />
    case 'template':
    case 'prose':
      return <CodeField {...box} syntax="template" prose={kind === 'prose'} tall={tall} />
    case 'path':
    case 'selector':
      return <CodeField {...box} syntax="path" />
    case 'python':
    case 'javascript':
      return <CodeField {...box} syntax={kind} tall />
    case 'templates':
    case 'constants':
    case 'paths':
      return (
        <RecordField
          {...field}
          name={name}
          literal={kind === 'constants'}
          paths={kind === 'paths'}
          expected={expected}
        />
      )
    case 'json':
    case 'fields':
      return (
        <Group label={field.label} hint={field.hint}>
          <JsonBox {...field} name={name} objectOnly={kind === 'json'} />
        </Group>
      )
    default:
      return kind satisfies never
  }
}

import { Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { Field } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import { type DeclaredInput, INPUT_TYPES, WORKFLOW_KINDS } from '@/lib/workflow/definition'
import { freeName } from '@/lib/workflow/free-name'
import { FIELD_TYPES } from '@/lib/workflow/nodes/people'
import { useEditor } from '../editor-context'
import { bind, changeOf, type Patch, patched } from '../fields/binding'
import { Group } from '../fields/code-field'
import { ChoiceSetting, FlagSetting, NameInput, TextSetting } from '../fields/plain-fields'
import { useRowKeys } from '../fields/row-keys'
import { TranslatedField } from '../fields/translated-field'
import { GateOptOuts } from './gate-forms'
import { InspectorFrame } from './inspector-frame'

export function WorkflowInspector(): ReactNode {
  const t = useTranslations('workflowForm')
  const { definition, workflowId, edit } = useEditor()
  const patch: Patch = (values) =>
    edit([{ op: 'update_workflow', ...changeOf(values) }], `${Object.keys(values)}`)
  const at = bind(definition, patch)
  const inputs = definition.inputs ?? []
  const rowKeys = useRowKeys(inputs.map(({ key, ...rest }) => [key, rest]))
  const keys = new Set(inputs.map(({ key }) => key))
  return (
    <InspectorFrame title={t('title')}>
      <TranslatedField
        label={t('name')}
        hint={t('id', { id: workflowId })}
        // Flocks files keep the Chinese name under a key of their own.
        owner={{
          ...definition,
          nameI18n: definition.nameI18n ?? (definition.nameCn ? { zh: definition.nameCn } : null),
        }}
        name="name"
        patch={(values) =>
          patch('nameI18n' in values && 'nameCn' in definition ? { ...values, nameCn: undefined } : values)
        }
      />
      <TextSetting label={t('description')} long {...at('description')} />
      <TextSetting label={t('chineseDescription')} long {...at('description_cn')} />
      <ChoiceSetting
        label={t('kind')}
        options={WORKFLOW_KINDS.map((kind) => [kind, t(`kinds.${kind}`)])}
        {...at('kind')}
        value={definition.kind ?? 'operational'}
      />
      <Group label={t('inputs')} hint={t('inputsHint')}>
        {inputs.map((input, index) => (
          <InputSettings
            key={rowKeys[index]}
            input={input}
            taken={keys}
            patch={(values) => patch({ inputs: inputs.with(index, patched(input, values) as DeclaredInput) })}
            onRemove={() => patch({ inputs: inputs.toSpliced(index, 1) })}
          />
        ))}
        <Button
          size="small"
          onClick={() => patch({ inputs: [...inputs, { key: freeName('input', keys), type: 'text' }] })}
        >
          <Plus />
          {t('addInput')}
        </Button>
      </Group>
      <GateOptOuts definition={definition} patch={patch} />
    </InspectorFrame>
  )
}

function InputSettings({
  input,
  taken,
  patch,
  onRemove,
}: {
  input: DeclaredInput
  taken: Set<string>
  patch: Patch
  onRemove: () => void
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const at = bind(input, patch)

  return (
    <div className="grid grid-cols-2 gap-2 rounded-md border bg-page p-2.5">
      <Field label={t('inspector.key')}>
        {(ids) => (
          <NameInput
            {...ids}
            value={input.key}
            taken={(key) => taken.has(key)}
            onCommit={(key) => patch({ key })}
          />
        )}
      </Field>
      <ChoiceSetting
        label={t('builder.type')}
        options={INPUT_TYPES.map((type) => [type, type === 'json' ? 'JSON' : say(FIELD_TYPES[type])])}
        {...at('type')}
      />
      <div className="col-span-2">
        <TranslatedField label={t('builder.label')} owner={input} name="label" patch={patch} />
      </div>
      <FlagSetting label={t('builder.required')} {...at('required')} />
      <IconButton
        label={t('inspector.removeNamed', { name: input.key })}
        className="justify-self-end"
        onClick={onRemove}
      >
        <X />
      </IconButton>
    </div>
  )
}

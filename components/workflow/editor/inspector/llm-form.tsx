import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { useEditor } from '../editor-context'
import { bind } from '../fields/binding'
import { CodeField, Group } from '../fields/code-field'
import { JsonBox } from '../fields/json-field'
import { ChoiceSetting, NumberSetting } from '../fields/plain-fields'
import { type NodeFormProps, OutputKey } from './output-key'

const FIRST_SCHEMA = { type: 'object', properties: { answer: { type: 'string' } }, required: ['answer'] }

export function LlmForm({ node, patch }: NodeFormProps): ReactNode {
  const t = useTranslations('forms')
  const { models } = useEditor().setup
  const at = bind(node, patch)
  const checked = node.schema != null
  return (
    <>
      <CodeField label={t('modelPrompt')} syntax="template" prose tall {...at('prompt')} />
      <CodeField label={t('modelSystem')} syntax="template" prose {...at('system')} />
      <ChoiceSetting
        label={t('model')}
        options={[['', t('largeModel')], ...models.map((model) => [model, model] as const)]}
        {...at('model')}
      />
      <ChoiceSetting
        label={t('replyKind')}
        options={[
          ['', t('replyText')],
          ['json', t('replyJson')],
        ]}
        value={checked ? 'json' : ''}
        onChange={(kind) => patch({ schema: kind ? FIRST_SCHEMA : undefined })}
      />
      {checked && (
        <Group label={t('replySchema')}>
          <JsonBox name="schema" label={t('replySchema')} objectOnly {...at('schema')} />
        </Group>
      )}
      <NumberSetting label={t('temperature')} min={0} {...at('temperature')} />
      <OutputKey usual="result" {...at('output_key')} />
    </>
  )
}

import { useTranslations } from 'next-intl'
import { type ReactNode, useId, useState } from 'react'
import { Select } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import type { JsonObject } from '@/lib/base/json'
import { ROLES } from '@/lib/platform/accounts/roles'
import { freeName } from '@/lib/workflow/free-name'
import { PEOPLE_TYPES } from '@/lib/workflow/nodes/people'
import { useEditor } from '../editor-context'
import { asList, asObject, asText, patched } from '../fields/binding'
import { Group } from '../fields/code-field'
import { openOnKeys } from '../fields/plain-fields'
import { useRowKeys } from '../fields/row-keys'
import { TranslatedField } from '../fields/translated-field'
import { QuestionField, useFieldTypes } from './question-field'
import { type NodeFormProps, SettingField } from './setting-field'

export function AskForm(props: NodeFormProps): ReactNode {
  const { node, patch } = props
  const say = usePhrase()
  const { settings } = PEOPLE_TYPES.ask
  const t = useTranslations('builder')
  const { definition } = useEditor()
  const list = useId()
  const types = useFieldTypes()
  const fields = asList(node.fields).map(asObject)
  const rowKeys = useRowKeys(fields.map(({ key, ...rest }) => [asText(key), rest]))
  const [open, setOpen] = useState<string | null>(null)
  const setFields = (all: JsonObject[]): void => patch({ fields: all })

  function change(index: number, values: JsonObject): void {
    const from = fields[index]?.key
    const follow = (condition: unknown): unknown =>
      'key' in values && asObject(condition).key === from
        ? { ...asObject(condition), key: values.key }
        : condition
    setFields(
      fields.map((field, place) =>
        patched(
          field,
          place === index
            ? values
            : { showWhen: follow(field.showWhen), requiredWhen: follow(field.requiredWhen) },
        ),
      ),
    )
  }

  function move(index: number, to: number): void {
    setFields(fields.toSpliced(index, 1).toSpliced(to, 0, fields[index] ?? {}))
  }

  function add(type: string): void {
    const key = freeName(type, new Set(fields.map((field) => asText(field.key))))
    setFields([...fields, { key, type, ...(type === 'choice' && { options: [] }) }])
    setOpen(freeName(key, new Set(rowKeys)))
  }

  return (
    <>
      <TranslatedField
        label={say(settings.prompt.label)}
        placeholder={t('promptExample')}
        template
        owner={node}
        name="prompt"
        patch={patch}
      />
      <Group
        label={say(settings.fields.label)}
        hint={
          definition.kind === 'triage' && fields.some(({ type }) => type === 'finding') && t('findingHint')
        }
      >
        {fields.map((field, index) => (
          <QuestionField
            key={rowKeys[index]}
            field={field}
            others={fields.filter((other) => other !== field)}
            open={open === rowKeys[index]}
            onToggle={() => setOpen(open === rowKeys[index] ? null : (rowKeys[index] ?? null))}
            patch={(values) => change(index, values)}
            onUp={index > 0 ? () => move(index, index - 1) : undefined}
            onDown={index < fields.length - 1 ? () => move(index, index + 1) : undefined}
            onRemove={() => {
              setFields(fields.toSpliced(index, 1))
              setOpen(null)
            }}
          />
        ))}
        <Select
          aria-label={t('addField')}
          value=""
          onKeyDown={openOnKeys}
          onChange={({ target }) => add(target.value)}
        >
          <option value="">+ {t('addField')}</option>
          {[...types].map(([type, title]) => (
            <option key={type} value={type}>
              {title}
            </option>
          ))}
        </Select>
      </Group>
      <SettingField {...props} name="assignee" placeholder={t('anyAnalyst')} list={list} />
      <datalist id={list}>
        {ROLES.slice(1).map((role) => (
          <option key={role} value={role} />
        ))}
      </datalist>
      {(definition.kind === 'triage' || node.topic != null) && (
        <SettingField
          {...props}
          name="topic"
          onChange={(topic) => patch({ topic, sharesTopic: undefined })}
        />
      )}
      {node.topic != null &&
        definition.nodes.some(({ id, topic }) => id !== node.id && topic === node.topic) && (
          <SettingField {...props} name="sharesTopic" />
        )}
    </>
  )
}

import { ArrowDown, ArrowUp, ChevronRight, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { IconButton } from '@/components/ui/button'
import { Field, Input, Select } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import { FINDINGS } from '@/lib/base/finding'
import type { JsonObject } from '@/lib/base/json'
import { FIELD_TYPES } from '@/lib/workflow/node-types'
import { phraseOf, translationsSchema } from '@/lib/workflow/translations'
import { asList, asObject, asText, type Bound, bind, type Patch } from '../fields/binding'
import { CodeField, Group } from '../fields/code-field'
import { ChoiceSetting, FlagSetting, NameInput, NumberSetting } from '../fields/plain-fields'
import { TranslatedField } from '../fields/translated-field'
import { OptionsField, optionValue } from './options-field'

interface Settings {
  field: JsonObject
  others: JsonObject[]
  patch: Patch
}

export function QuestionField({
  open,
  onToggle,
  onUp,
  onDown,
  onRemove,
  ...settings
}: Settings & {
  open: boolean
  onToggle: () => void
  onUp?: () => void
  onDown?: () => void
  onRemove: () => void
}): ReactNode {
  const t = useTranslations()
  const { field } = settings
  const name = usePhrase()(
    phraseOf(asText(field.label) || asText(field.key), translationsSchema.safeParse(field.labelI18n).data),
  )
  const type = FIELD_TYPES.find((each) => each === field.type)
  return (
    <details open={open} className="group relative rounded-md border">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button; only one field is open at a time. */}
      <summary
        onClick={(event) => {
          event.preventDefault()
          onToggle()
        }}
        className="flex h-9 list-none items-center gap-1 pr-2.5 pl-1.5 -outline-offset-2"
      >
        <ChevronRight className="size-4 shrink-0 text-muted group-open:rotate-90" />
        <span className="mr-auto truncate">{name}</span>
        <span className="shrink-0 text-muted text-xs">
          {type ? t(`builder.types.${type}`) : asText(field.type)}
        </span>
      </summary>
      {open && (
        <div className="space-y-3 border-t p-2.5">
          <FieldSettings {...settings} />
          <div className="flex justify-end">
            <IconButton label={t('builder.up')} disabled={!onUp} onClick={onUp}>
              <ArrowUp />
            </IconButton>
            <IconButton label={t('builder.down')} disabled={!onDown} onClick={onDown}>
              <ArrowDown />
            </IconButton>
            <IconButton label={t('inspector.removeNamed', { name })} onClick={onRemove}>
              <X />
            </IconButton>
          </div>
        </div>
      )}
    </details>
  )
}

function FieldSettings({ field, others, patch }: Settings): ReactNode {
  const t = useTranslations()
  const at = bind(field, patch)
  const { type } = field

  function rename(key: string): string | undefined {
    if (!key || others.some((other) => other.key === key))
      return t(key ? 'inspector.nameTaken' : 'inspector.nameBlank')
    patch({ key })
  }

  return (
    <>
      <TranslatedField label={t('builder.label')} owner={field} name="label" patch={patch} />
      <div className="grid grid-cols-2 gap-3">
        <ChoiceSetting
          label={t('builder.type')}
          options={FIELD_TYPES.map((each) => [each, t(`builder.types.${each}`)])}
          {...at('type')}
        />
        <Field label={t('inspector.key')}>
          {(ids) => <NameInput {...ids} value={asText(field.key)} onCommit={rename} />}
        </Field>
      </div>
      {type === 'choice' && <OptionsField {...at('options')} />}
      <TranslatedField label={t('builder.hint')} owner={field} name="hint" patch={patch} />
      {type === 'text' && (
        <>
          <CodeField
            label={t('builder.suggest')}
            hint={t('builder.suggestHint')}
            syntax="template"
            prose
            value={field.suggest}
            onChange={(text) => patch({ suggest: text || undefined })}
          />
          <FlagSetting label={t('builder.short')} {...at('short')} />
        </>
      )}
      {type === 'number' && (
        <>
          <NumberSetting label={t('builder.min')} {...at('min')} />
          <FlagSetting label={t('builder.integer')} {...at('integer')} />
        </>
      )}
      {type !== 'finding' && (
        <>
          <FlagSetting label={t('builder.required')} {...at('required')} />
          {field.required !== true && (
            <Condition
              label={t('builder.requiredWhen')}
              otherwise={t('builder.never')}
              others={others}
              {...at('requiredWhen')}
            />
          )}
          {field.required !== true && (
            <Condition
              label={t('builder.showWhen')}
              otherwise={t('builder.always')}
              others={others}
              {...at('showWhen')}
            />
          )}
        </>
      )}
    </>
  )
}

/** The values that a field can have, if they can be listed. */
function valuesOf({ type, options }: JsonObject): (string | boolean)[] {
  if (type === 'finding') return [...FINDINGS]
  if (type === 'flag') return [true, false]
  return type === 'choice' ? asList(options).map(optionValue) : []
}

function Condition({
  label,
  otherwise,
  others,
  value,
  onChange,
}: Bound & { label: string; otherwise: string; others: JsonObject[] }): ReactNode {
  const t = useTranslations('builder')
  const { key, equals } = asObject(value)
  const usable = others.filter(({ type }) => type !== 'hosts' && type !== 'file')
  const subject = usable.find((other) => other.key === key)
  const values = subject ? valuesOf(subject) : []
  if (usable.length === 0 && key === undefined) return null
  return (
    <Group label={label}>
      <div className="flex items-center gap-1.5">
        <Select
          aria-label={label}
          value={asText(key)}
          onChange={({ target }) => {
            const chosen = usable.find((other) => other.key === target.value)
            onChange(
              chosen && {
                key: chosen.key,
                equals: valuesOf(chosen)[0] ?? (chosen.type === 'number' ? 0 : ''),
              },
            )
          }}
        >
          <option value="">{otherwise}</option>
          {[...new Set([...usable.map((other) => asText(other.key)), asText(key)])]
            .filter(Boolean)
            .map((each) => (
              <option key={each}>{each}</option>
            ))}
        </Select>
        {key !== undefined && '='}
        {values.length > 0 && (
          <Select
            aria-label={t('equals', { label })}
            value={asText(equals)}
            onChange={({ target }) =>
              onChange({ key, equals: values.find((each) => String(each) === target.value) ?? target.value })
            }
          >
            {[...new Set([...values.map(String), asText(equals)])].map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        )}
        {key !== undefined && values.length === 0 && (
          <Input
            aria-label={t('equals', { label })}
            type={subject?.type === 'number' ? 'number' : 'text'}
            value={asText(equals)}
            onChange={({ target }) =>
              onChange({ key, equals: subject?.type === 'number' ? Number(target.value) : target.value })
            }
          />
        )}
      </div>
    </Group>
  )
}

import { ArrowDown, ArrowUp, ChevronRight, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { IconButton } from '@/components/ui/button'
import { Field, Input, Select } from '@/components/ui/field'
import { usePhrase } from '@/i18n/use-phrase'
import type { JsonObject } from '@/lib/base/json'
import { FIELD_TYPES, listFieldValues } from '@/lib/workflow/nodes/people'
import { phraseOf, translationsSchema } from '@/lib/workflow/translations'
import { vocabulary } from '@/lib/workflow/vocabulary'
import { asObject, asText, type Bound, bind, type Patch } from '../fields/binding'
import { CodeField, Group } from '../fields/code-field'
import { ChoiceSetting, FlagSetting, NameInput, NumberSetting } from '../fields/plain-fields'
import { TranslatedField } from '../fields/translated-field'
import { OptionsField } from './options-field'

interface Settings {
  field: JsonObject
  others: JsonObject[]
  patch: Patch
}

/** The types that a field may have here, each with its name. */
export function useFieldTypes(): Map<string, string> {
  const say = usePhrase()
  const types = Object.entries(vocabulary.nodeTypes.ask?.settings.fields?.choices ?? {})
  return new Map(types.map(([type, title]) => [type, say(title)]))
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
  const type = useFieldTypes().get(asText(field.type))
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
        <span className="shrink-0 text-muted text-xs">{type ?? asText(field.type)}</span>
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
  const types = useFieldTypes()
  const at = bind(field, patch)
  const { type } = field
  const isTaken = (key: string): boolean => others.some((other) => other.key === key)

  return (
    <>
      <TranslatedField label={t('builder.label')} owner={field} name="label" patch={patch} />
      <div className="grid grid-cols-2 gap-3">
        <ChoiceSetting label={t('builder.type')} options={[...types]} {...at('type')} />
        <Field label={t('inspector.key')}>
          {(ids) => (
            <NameInput
              {...ids}
              value={asText(field.key)}
              taken={isTaken}
              onCommit={(key) => patch({ key })}
            />
          )}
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

function Condition({
  label,
  otherwise,
  others,
  value,
  onChange,
}: Bound & { label: string; otherwise: string; others: JsonObject[] }): ReactNode {
  const t = useTranslations('builder')
  const { key, equals } = asObject(value)
  const usable = others.filter(({ type }) => type !== 'file' && Object.hasOwn(FIELD_TYPES, asText(type)))
  const subject = usable.find((other) => other.key === key)
  const values = (subject && listFieldValues(subject)) ?? []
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
                equals: listFieldValues(chosen)?.[0] ?? (chosen.type === 'number' ? 0 : ''),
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

import { Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import type { JsonObject } from '@/lib/base/json'
import { freeName } from '@/lib/workflow/free-name'
import { asList, asObject, asText, type Bound, patched } from '../fields/binding'
import { CodeBox, Group } from '../fields/code-field'
import { NameInput } from '../fields/plain-fields'
import { useRowKeys } from '../fields/row-keys'
import { TranslatedField } from '../fields/translated-field'

const asOption = (option: unknown): JsonObject =>
  typeof option === 'string' ? { value: option } : asObject(option)

const optionValue = (option: unknown): string => asText(asOption(option).value)

/** The options of a choice: a list, or a template that gives one. */
export function OptionsField({ value, onChange }: Bound): ReactNode {
  const t = useTranslations()
  const options = asList(value)
  const rowKeys = useRowKeys(options.map(asOption).map(({ value, ...rest }) => [asText(value), rest]))
  const taken = new Set(options.map(optionValue))
  const computed = typeof value === 'string'

  function change(index: number, values: JsonObject): void {
    const option = patched(asOption(options[index]), values)
    onChange(options.with(index, Object.keys(option).length === 1 ? option.value : option))
  }

  return (
    <Group
      label={t('builder.options')}
      actions={
        (computed || options.length === 0) && (
          <button
            type="button"
            className="text-accent text-xs hover:underline"
            onClick={() => onChange(computed ? [] : '')}
          >
            {t(computed ? 'builder.listOptions' : 'builder.computeOptions')}
          </button>
        )
      }
    >
      {computed && (
        <CodeBox
          label={t('builder.options')}
          syntax="template"
          placeholder={t('inspector.templateExample')}
          value={value}
          onChange={onChange}
        />
      )}
      {options.map((option, index) => (
        <div
          key={rowKeys[index]}
          className="grid grid-cols-[minmax(0,2fr)_minmax(0,3fr)_auto] items-start gap-1.5 rounded-md bg-page p-1.5"
        >
          <Group label={t('builder.optionValue')}>
            <NameInput
              aria-label={t('builder.optionValue')}
              value={optionValue(option)}
              taken={(to) => taken.has(to)}
              onCommit={(value) => change(index, { value })}
            />
          </Group>
          <TranslatedField
            label={t('builder.optionLabel')}
            owner={asOption(option)}
            name="label"
            patch={(values) => change(index, values)}
          />
          <IconButton
            label={t('inspector.removeNamed', { name: optionValue(option) })}
            className="mt-7"
            onClick={() => onChange(options.toSpliced(index, 1))}
          >
            <X />
          </IconButton>
        </div>
      ))}
      {!computed && (
        <Button size="small" onClick={() => onChange([...options, freeName('option', taken)])}>
          <Plus />
          {t('builder.addOption')}
        </Button>
      )}
    </Group>
  )
}

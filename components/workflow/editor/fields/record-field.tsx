import { Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Button, IconButton } from '@/components/ui/button'
import { Checkbox, type Labelling, Select } from '@/components/ui/field'
import type { JsonObject } from '@/lib/base/json'
import { freeName } from '@/lib/workflow/free-name'
import { isOptional, withoutMark } from '@/lib/workflow/path'
import { asJson, asObject, asText, type Bound, patched } from './binding'
import { CodeBox, Group } from './code-field'
import { JsonBox } from './json-field'
import { NameInput } from './plain-fields'
import { useRowKeys } from './row-keys'

/** A name that the receiver is known to take. */
interface Expected {
  key: string
  required: boolean
  type?: string
}

/** Named values. With `paths`, each is the path of a value; otherwise text, which may be a template, or JSON. */
export function RecordField({
  name,
  value,
  onChange,
  paths,
  literal,
  expected = [],
  ...labelling
}: Bound<JsonObject> &
  Labelling & { name: string; paths?: boolean; literal?: boolean; expected?: Expected[] }): ReactNode {
  const t = useTranslations('inspector')
  const record = asObject(value)
  const entries = Object.entries(record)
  const rowKeys = useRowKeys(entries)
  const set = (key: string, to: unknown): void => onChange(patched(record, { [key]: to }))
  const [added, setAdded] = useState<{ key: string; focus: 'name' | 'value' } | null>(null)
  const focusOf = (key: string): string | null => (added?.key === key ? added.focus : null)
  // Where a number is wanted, one box takes digits and templates alike.
  const isNumeric = (key: string): boolean =>
    ['string', 'number'].includes(typeof record[key]) &&
    expected.some((each) => each.key === key && (each.type === 'number' || each.type === 'integer'))

  function add(key: string, focus: 'name' | 'value'): void {
    setAdded({ key, focus })
    set(key, paths && focus === 'value' ? key : '')
  }

  function rename(from: string, to: string): void {
    onChange(Object.fromEntries(entries.map(([key, each]) => [key === from ? to : key, each])))
  }

  return (
    <Group {...labelling}>
      {entries.map(([key, each], index) => (
        <div
          key={rowKeys[index]}
          className="space-y-1 rounded-md border bg-page p-1.5 [&_.cm-editor]:bg-surface"
        >
          <div className="flex items-start gap-1">
            <NameInput
              aria-label={t('key')}
              value={key}
              autoFocus={focusOf(key) === 'name'}
              onFocus={({ target }) => focusOf(key) === 'name' && target.select()}
              taken={(to) => Object.hasOwn(record, to)}
              onCommit={(to) => rename(key, to)}
            />
            {!paths && !isNumeric(key) && (
              <KindSelect name={key} value={each} onChange={(to) => set(key, to)} />
            )}
            <IconButton
              label={t('removeNamed', { name: key })}
              className="mt-1"
              onClick={() => set(key, undefined)}
            >
              <X />
            </IconButton>
          </div>
          {paths || typeof each === 'string' || isNumeric(key) ? (
            <CodeBox
              label={t('valueOf', { name: key })}
              syntax={paths ? 'path' : literal ? 'text' : 'template'}
              placeholder={
                literal
                  ? undefined
                  : t(paths ? 'pathExample' : isNumeric(key) ? 'numberExample' : 'templateExample')
              }
              autoFocus={focusOf(key) === 'value'}
              value={each}
              onChange={(to = '') => set(key, isNumeric(key) ? numberOrText(to) : to)}
            />
          ) : (
            <JsonBox
              name={`${name}.${key}`}
              label={t('valueOf', { name: key })}
              value={each}
              onChange={(to) => set(key, to)}
            />
          )}
          {paths && (
            <Checkbox
              label={t('optionalPath')}
              className="text-muted text-xs"
              checked={isOptional(asText(each))}
              onChange={({ target }) => set(key, withoutMark(asText(each)) + (target.checked ? '?' : ''))}
            />
          )}
        </div>
      ))}
      <div className="flex flex-wrap gap-1">
        {expected
          .filter(({ key }) => !Object.hasOwn(record, key))
          .map(({ key, required }) => (
            <Button key={key} size="small" className="font-mono" onClick={() => add(key, 'value')}>
              <Plus />
              {key}
              {required && <span className="font-normal font-sans text-muted text-xs">{t('required')}</span>}
            </Button>
          ))}
        <Button
          size="small"
          aria-label={t('addTo', { label: labelling.label })}
          onClick={() => add(freeName('value', new Set(Object.keys(record))), 'name')}
        >
          <Plus />
          {t('add')}
        </Button>
      </div>
    </Group>
  )
}

/** Only text that a number spells the same way, so that “1.” stays in the box while “1.5” is typed. */
function numberOrText(text: string): number | string {
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text
}

function KindSelect({ name, value, onChange }: Bound & { name: string }): ReactNode {
  const t = useTranslations('inspector')
  return (
    <Select
      aria-label={t('kindOf', { name })}
      className="w-20"
      value={typeof value === 'string' ? 'text' : 'json'}
      onChange={() => onChange(typeof value === 'string' ? (asJson(value) ?? null) : asText(value))}
    >
      <option value="text">{t('text')}</option>
      <option value="json">JSON</option>
    </Select>
  )
}

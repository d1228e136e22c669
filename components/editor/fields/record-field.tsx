import { Plus, X } from 'lucide-react'
import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/base/json'
import { Button, IconButton } from '../../ui/button'
import { type Labelling, Select } from '../../ui/field'
import { readJson } from '../../ui/read-json'
import { freeName } from '../canvas/gestures'
import { asObject, asText, type Bound, patched } from './binding'
import { CodeBox, Group } from './code-field'
import { JsonBox } from './json-field'
import { NameInput } from './plain-fields'

/** Named values. With `paths`, each is the path of a value; otherwise text, which may be a template, or JSON. */
export function RecordField({
  value,
  onChange,
  paths,
  literal,
  expected = [],
  ...labelling
}: Bound<JsonObject> & Labelling & { paths?: boolean; literal?: boolean; expected?: string[] }): ReactNode {
  const t = useTranslations('inspector')
  const record = asObject(value)
  const entries = Object.entries(record)
  const set = (key: string, to: unknown): void => onChange(patched(record, { [key]: to }))

  function rename(from: string, to: string): string | undefined {
    if (!to || Object.hasOwn(record, to)) return t(to ? 'nameTaken' : 'nameBlank')
    onChange(Object.fromEntries(entries.map(([key, each]) => [key === from ? to : key, each])))
  }

  return (
    <Group {...labelling}>
      {entries.map(([key, each], index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a row keeps its focus while its name changes.
        <div key={index} className="space-y-1 rounded-md border bg-page p-1.5 [&_.cm-editor]:bg-surface">
          <div className="flex items-start gap-1">
            <NameInput aria-label={t('key')} value={key} onCommit={(to) => rename(key, to)} />
            {!paths && <KindSelect name={key} value={each} onChange={(to) => set(key, to)} />}
            <IconButton
              label={t('removeNamed', { name: key })}
              className="mt-1"
              onClick={() => set(key, undefined)}
            >
              <X />
            </IconButton>
          </div>
          {paths || typeof each === 'string' ? (
            <CodeBox
              label={t('valueOf', { name: key })}
              syntax={paths ? 'path' : literal ? 'text' : 'template'}
              placeholder={paths || literal ? undefined : t('templateExample')}
              value={each}
              onChange={(to) => set(key, to)}
            />
          ) : (
            <JsonBox label={t('valueOf', { name: key })} value={each} onChange={(to) => set(key, to)} />
          )}
        </div>
      ))}
      <div className="flex flex-wrap gap-1">
        {expected
          .filter((key) => !Object.hasOwn(record, key))
          .map((key) => (
            <Button key={key} size="small" className="font-mono" onClick={() => set(key, '')}>
              <Plus />
              {key}
            </Button>
          ))}
        <Button
          size="small"
          aria-label={t('addTo', { label: labelling.label })}
          onClick={() => set(freeName('value', new Set(Object.keys(record))), '')}
        >
          <Plus />
          {t('add')}
        </Button>
      </div>
    </Group>
  )
}

function KindSelect({ name, value, onChange }: Bound & { name: string }): ReactNode {
  const t = useTranslations('inspector')

  function convert(): unknown {
    if (typeof value !== 'string') return asText(value)
    const read = readJson(value, name)
    // Text that is no JSON becomes a list's only item, so that it is not lost.
    return read.ok && typeof read.value !== 'string' ? (read.value ?? null) : [value]
  }

  return (
    <Select
      aria-label={t('kindOf', { name })}
      className="w-20"
      value={typeof value === 'string' ? 'text' : 'json'}
      onChange={() => onChange(convert())}
    >
      <option value="text">{t('text')}</option>
      <option value="json">JSON</option>
    </Select>
  )
}

'use client'

import { useTranslations } from 'next-intl'
import type { ReactNode } from 'react'
import { ActionForm } from '@/components/ui/action-form'
import { DraftStatus } from '@/components/ui/draft-notes'
import { SelectField, TextareaField, TextField } from '@/components/ui/field'
import type { Outcome } from '@/components/ui/outcome'
import { readJson } from '@/components/ui/read-json'
import { usePhrase } from '@/i18n/use-phrase'
import type { JsonObject } from '@/lib/base/json'
import { parseExactNumber } from '@/lib/base/json'
import type { DeclaredInput } from '@/lib/workflow/definition'
import { phraseOf, translationsSchema } from '@/lib/workflow/translations'
import { useTypedInput } from './use-typed-input'

/** The box for other keys goes by a name that no input has. */
const OTHER = ''

const CODE = '[&_textarea]:font-mono [&_textarea]:text-[13px]'

/** A form made from declared inputs. */
export function InputForm<Value>({
  inputs,
  name,
  again,
  submit,
  action,
  onDone,
  closed,
  children,
}: {
  inputs: DeclaredInput[]
  /** Of its draft. */
  name: string
  /** It is for trying things out, so what was sent stays in it. */
  again?: boolean
  submit: string
  action: (input: JsonObject) => Promise<Outcome<Value>>
  onDone?: (value: Value) => void
  /** No other keys are taken. */
  closed?: boolean
  children?: ReactNode
}): ReactNode {
  const t = useTranslations()
  const say = usePhrase()
  const typed = useTypedInput(name)
  const { textOf } = typed
  const other = textOf(OTHER)
  const labelOf = ({ key, label, labelI18n }: DeclaredInput): string =>
    say(phraseOf(label || key, translationsSchema.safeParse(labelI18n).data))

  async function send(): Promise<Outcome<Value>> {
    const rest = readJson(other, t('test.input'), true)
    if (!rest.ok) return rest
    const entries = Object.entries(rest.value ?? {})
    for (const input of inputs.filter(({ key }) => textOf(key) !== '')) {
      const { key, type = 'text' } = input
      if (type === 'number') entries.push([key, parseExactNumber(textOf(key))])
      else if (type === 'flag' || type === 'json') {
        const read = readJson(textOf(key), labelOf(input))
        if (!read.ok) return read
        entries.push([key, read.value])
      } else entries.push([key, textOf(key)])
    }
    return typed.send(() => action(Object.fromEntries(entries)), again)
  }

  const otherField = (
    <TextareaField
      label={t('test.input')}
      className={CODE}
      placeholder="{}"
      spellCheck={false}
      value={other}
      onChange={({ target }) => typed.set(OTHER, target.value)}
    />
  )
  return (
    <ActionForm action={send} submit={submit} onDone={onDone}>
      {inputs.map((input) => {
        const { key, type, required } = input
        const props = {
          label: labelOf(input),
          note: [type === 'json' && 'JSON', !required && t('common.optional')].filter(Boolean).join(' · '),
          required,
          value: textOf(key),
          onChange: ({ target }: { target: { value: string } }) => typed.set(key, target.value),
        }
        if (type === 'flag')
          return (
            <SelectField
              key={key}
              {...props}
              options={[
                ['', ''],
                ['true', t('common.yes')],
                ['false', t('common.no')],
              ]}
            />
          )
        if (type === 'number') return <TextField key={key} {...props} type="number" step="any" />
        return (
          <TextareaField
            key={key}
            {...props}
            rows={1}
            className={`[&_textarea]:min-h-9 ${type === 'json' ? CODE : ''}`}
          />
        )
      })}
      {children}
      {!closed && inputs.length === 0 && otherField}
      {!closed && inputs.length > 0 && (
        <details open={other !== '' || undefined} className="space-y-2">
          <summary className="text-muted">{t('test.other')}</summary>
          {otherField}
        </details>
      )}
      <DraftStatus draft={typed.draft} />
    </ActionForm>
  )
}

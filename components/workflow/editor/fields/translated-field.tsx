import { useLocale, useTranslations } from 'next-intl'
import { type ReactNode, useState } from 'react'
import { Input, type Labelling } from '@/components/ui/field'
import type { JsonObject } from '@/lib/base/json'
import { LANGUAGES, type Language } from '@/lib/base/language'
import { asObject, asText, type Patch, patched } from './binding'
import { CodeBox, Group } from './code-field'

const NAMES: Record<string, string> = { en: 'EN', zh: '中文' }

const languageOf = (text: string): Language => (/\p{Script=Han}/u.test(text) ? 'zh' : 'en')

/** The text under `name`, and its translations under `nameI18n`, all in sight so that none goes stale unseen. */
export function TranslatedField({
  owner,
  name,
  patch,
  template,
  placeholder,
  ...labelling
}: Labelling & {
  owner: JsonObject
  name: string
  patch: Patch
  template?: boolean
  placeholder?: string
}): ReactNode {
  const t = useTranslations('inspector')
  const pageLanguage = useLocale()
  const key = `${name}I18n`
  const translations = asObject(owner[key])
  const [opened, setOpened] = useState<string[]>([])
  const locales = [...new Set([...opened, ...Object.keys(translations)])].sort()
  const written = asText(owner[name])
  const original = written ? languageOf(written) : pageLanguage
  const missing = LANGUAGES.filter(
    (language) => language !== original && !locales.some((locale) => locale.startsWith(language)),
  )

  function translate(locale: string, text: string | undefined): void {
    const all = patched(translations, { [locale]: text || undefined })
    setOpened(locales)
    patch({ [key]: Object.keys(all).length > 0 ? all : undefined })
  }

  const box = (
    label: string,
    value: unknown,
    onChange: (text: string | undefined) => void,
    example?: string,
  ): ReactNode =>
    template ? (
      <CodeBox syntax="template" prose {...{ label, value, onChange }} placeholder={example} />
    ) : (
      <Input
        aria-label={label}
        placeholder={example}
        value={asText(value)}
        onChange={({ target }) => onChange(target.value)}
      />
    )

  return (
    <Group
      {...labelling}
      actions={missing.map((locale) => (
        <button
          key={locale}
          type="button"
          aria-label={t('translate', { label: labelling.label, language: NAMES[locale] ?? locale })}
          onClick={() => setOpened([...locales, locale])}
          className="text-accent text-xs hover:underline disabled:hidden"
        >
          + {NAMES[locale]}
        </button>
      ))}
    >
      {box(labelling.label, owner[name], (text) => patch({ [name]: text || undefined }), placeholder)}
      {locales.map((locale) => (
        <div key={locale} className="grid grid-cols-[2rem_minmax(0,1fr)] items-start gap-1">
          <span className="truncate text-muted text-xs leading-9">{NAMES[locale] ?? locale}</span>
          {box(`${labelling.label} (${NAMES[locale] ?? locale})`, translations[locale], (text) =>
            translate(locale, text),
          )}
        </div>
      ))}
    </Group>
  )
}

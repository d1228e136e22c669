import { z } from 'zod'
import type { JsonObject } from '@/lib/base/json'
import type { Language, Phrase } from '@/lib/base/language'

/** Locale to text, beside the key that it translates: `prompt` and `promptI18n`. */
export const translationsSchema = z.record(z.string(), z.string()).nullish()
export type Translations = z.infer<typeof translationsSchema>

export function phraseOf(text: string, translations: Translations): Phrase {
  const into = (language: Language): string =>
    Object.entries(translations ?? {}).find(
      ([locale, translated]) => translated && locale.toLowerCase().split(/[-_]/)[0] === language,
    )?.[1] ?? text
  return { en: into('en'), zh: into('zh') }
}

/** What to call a node or a workflow on screen. */
export function titleOf(named: { name?: string | null; nameI18n?: Translations }, fallback: string): Phrase {
  return phraseOf(named.name || fallback, named.nameI18n)
}

export function nameOf(definition: JsonObject & { nameI18n?: Translations }): Phrase {
  // Flocks files may have only an `id`, and keep the Chinese beside the name.
  const given = textOf(definition.name) ?? textOf(definition.id)
  const { en, zh } = titleOf(
    { name: given, nameI18n: definition.nameI18n ?? chinese(definition.nameCn) },
    'Untitled workflow',
  )
  return { en, zh: !given && zh === en ? '未命名工作流' : zh }
}

export function describeWorkflow(definition: JsonObject & { description?: string | null }): Phrase {
  return phraseOf(definition.description ?? '', chinese(definition.description_cn))
}

function textOf(value: unknown): string | null {
  return typeof value === 'string' && value.trim() ? value : null
}

function chinese(value: unknown): { zh: string } | null {
  const zh = textOf(value)
  return zh ? { zh } : null
}

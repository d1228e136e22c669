import { z } from 'zod'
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

export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

/** Text that the product writes, in every language it speaks. */
export type Phrase = Record<Language, string>

/** Each in its own words, in the order that a choice offers them. */
export const LANGUAGE_NAMES: [Language, string][] = [
  ['zh', '中文'],
  ['en', 'English'],
]

export function isLanguage(value: unknown): value is Language {
  return LANGUAGES.includes(value as Language)
}

/** For text that has no translation, such as what a user typed. */
export function verbatim(text: string): Phrase {
  return { en: text, zh: text }
}

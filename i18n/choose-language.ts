import { isLanguage, type Language } from '@/lib/base/language'

export const LANGUAGE_COOKIE = 'paicha.language'

/** The person's own choice, else the first language that their browser lists and we speak. */
export function chooseLanguage(chosen: string | undefined, acceptLanguage: string | null): Language {
  const listed = (acceptLanguage ?? '').split(',').map((tag) => tag.trim().toLowerCase().split(/[-;]/)[0])
  return [chosen, ...listed].find(isLanguage) ?? 'en'
}

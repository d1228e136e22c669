import { useLocale } from 'next-intl'
import type { Phrase } from '@/lib/base/language'

/** Picks the reader's language from text that `lib` wrote in all of them. */
export function usePhrase(): (phrase: Phrase) => string {
  const language = useLocale()
  return (phrase) => phrase[language]
}

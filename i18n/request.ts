import { cookies, headers } from 'next/headers'
import { getRequestConfig } from 'next-intl/server'
import type { Language } from '@/lib/base/language'
import { getTimeZone } from '@/lib/platform/settings/settings'
import { type Messages, messagesIn } from '@/messages'
import { chooseLanguage, LANGUAGE_COOKIE } from './choose-language'

declare module 'next-intl' {
  interface AppConfig {
    Locale: Language
    Messages: Messages
  }
}

export default getRequestConfig(async () => {
  const chosen = (await cookies()).get(LANGUAGE_COOKIE)?.value
  const locale = chooseLanguage(chosen, (await headers()).get('accept-language'))
  return { locale, messages: messagesIn(locale), timeZone: await getTimeZone() }
})

import type { Metadata } from 'next'
import { cookies } from 'next/headers'
import { NextIntlClientProvider } from 'next-intl'
import { getLocale, getTranslations } from 'next-intl/server'
import type { ReactNode } from 'react'
import { THEME_COOKIE, themeOf } from '@/components/ui/shell/theme'
import './globals.css'

export async function generateMetadata(): Promise<Metadata> {
  const product = (await getTranslations('common'))('product')
  // The setup link holds its code, and a run's address should not reach the sites that a record cites.
  return { title: { default: product, template: `%s · ${product}` }, referrer: 'same-origin' }
}

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = themeOf((await cookies()).get(THEME_COOKIE)?.value)
  return (
    <html lang={(await getLocale()) === 'zh' ? 'zh-CN' : 'en'} data-theme={theme}>
      <body>
        <NextIntlClientProvider>{children}</NextIntlClientProvider>
      </body>
    </html>
  )
}

import type { Metadata } from 'next'
import { notFound } from 'next/navigation'
import type { useTranslations } from 'next-intl'
import { getTranslations } from 'next-intl/server'
import { isAppError } from '@/lib/base/errors'
import type { SearchParams } from './search-params'

export interface QueryProps {
  searchParams: SearchParams
}

/** Those of a page under `[id]`. */
export interface ItemProps extends QueryProps {
  params: Promise<{ id: string }>
}

type Translate = ReturnType<typeof useTranslations<never>>

/** The `generateMetadata` of a page whose title needs nothing but the messages. */
export function titleFrom(word: (t: Translate) => string): () => Promise<Metadata> {
  return async () => ({ title: word(await getTranslations()) })
}

/** For a page's own subject: if there is none, the page is the "not found" page. */
export function orNotFound<Value>(loading: Promise<Value>): Promise<Value> {
  return loading.catch((error: unknown) => {
    if (isAppError(error) && error.kind === 'not-found') notFound()
    throw error
  })
}

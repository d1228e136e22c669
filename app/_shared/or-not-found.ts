import { notFound } from 'next/navigation'
import { isAppError } from '@/lib/base/errors'

/** For a page's own subject: if there is none, the page is the "not found" page. */
export function orNotFound<Value>(loading: Promise<Value>): Promise<Value> {
  return loading.catch((error: unknown) => {
    if (isAppError(error) && error.kind === 'not-found') notFound()
    throw error
  })
}

import type { CodeOf } from './error-codes'
import { AppError } from './errors'
import type { Phrase } from './language'

/** An id that the server made up, which means nothing to a person. */
export function isMadeUp(id: string): boolean {
  return /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id)
}

/** Only an id that a person may have typed is quoted. */
export function notFound(code: CodeOf<'not-found'>, what: Phrase, id: string): AppError {
  const phrase = isMadeUp(id)
    ? {
        en: `That ${what.en} is not here. It may have been deleted.`,
        zh: `该${what.zh}不存在，可能已被删除。`,
      }
    : { en: `There is no ${what.en} “${id}”.`, zh: `${what.zh}“${id}”不存在。` }
  return new AppError(code, phrase, { details: { missingId: id } })
}

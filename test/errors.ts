import { type AppError, isAppError } from '@/lib/base/errors'

/** The AppError that `action` throws. Succeeding, or throwing anything else, fails the test. */
export function refusalOf(action: () => unknown): AppError {
  try {
    action()
  } catch (error) {
    if (isAppError(error)) return error
    throw error
  }
  throw new Error('Expected a refusal, but the action succeeded.')
}

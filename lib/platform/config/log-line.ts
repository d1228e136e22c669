import { isAppError, messageOf } from '@/lib/base/errors'

export const LEVELS = ['debug', 'info', 'warn', 'error'] as const
export type Level = (typeof LEVELS)[number]

/** `error` takes whatever was thrown. The other fields are strings, numbers and booleans. */
export type Fields = Record<string, unknown>

export interface Entry {
  time: Date
  level: Level
  message: string
  fields: Fields
}

interface LoggedError {
  message: string
  name?: string
  code?: string
  stack?: string
  cause?: LoggedError
}

const MOST_CAUSES = 4

export function jsonLine({ time, level, message, fields }: Entry): string {
  const error = fields.error === undefined ? undefined : describe(fields.error)
  return JSON.stringify({ time: time.toISOString(), level, message, ...fields, error })
}

export function textLine({ time, level, message, fields: { error, ...fields } }: Entry): string {
  const pairs = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${/^[^\s"]+$/.test(String(value)) ? value : JSON.stringify(value)}`)
  const lines = [[time.toTimeString().slice(0, 8), level.padEnd(5), message, ...pairs].join(' ')]
  const withStack = level === 'error' && !isAppError(error)
  for (let each = error === undefined ? undefined : describe(error); each; each = each.cause) {
    lines.push((withStack && each.stack) || each.message)
  }
  // Text from a user can neither pass for an entry of its own nor send the terminal commands.
  return lines
    .join('\n')
    .replaceAll('\n', '\n    ')
    .replace(/[^\P{Cc}\n\t]/gu, '\uFFFD')
}

/** Only these members: a driver's error may hold its client, password and all. */
function describe(error: unknown, causes = MOST_CAUSES): LoggedError {
  if (!(error instanceof Error)) return { message: messageOf(error) }
  const { name, message, code, stack, cause }: NodeJS.ErrnoException = error
  return { name, message, code, stack, cause: cause && causes > 0 ? describe(cause, causes - 1) : undefined }
}

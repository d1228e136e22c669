import { AppError } from '@/lib/base/errors'
import { type Fields, jsonLine, LEVELS, type Level, textLine } from './log-line'

const FORMATS = ['json', 'text'] as const

export interface LogSettings {
  level: Level
  format: (typeof FORMATS)[number]
}

/** A command has its own way of telling its progress, so its log holds only trouble. */
export const ONE_SHOT: LogSettings = { level: 'warn', format: 'text' }

/** The variables win over `defaults`. An empty variable counts as unset. */
export function logSettings(
  defaults: LogSettings,
  variables: Record<string, string | undefined> = process.env,
): LogSettings {
  return {
    level: oneOf('PAICHA_LOG_LEVEL', variables.PAICHA_LOG_LEVEL || defaults.level, LEVELS),
    format: oneOf('PAICHA_LOG_FORMAT', variables.PAICHA_LOG_FORMAT || defaults.format, FORMATS),
  }
}

function oneOf<Choice extends string>(name: string, text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((each) => each === text.toLowerCase())
  if (choice) return choice
  const message = `${name} must be one of ${choices.join(', ')}, not "${text}".`
  throw new AppError('invalid-environment', message)
}

// On the global object because the web bundle and the command's bundle share one process.
const shared = globalThis as { paichaLog?: LogSettings }

/** Keep `message` the same from call to call, and put what varies in `fields`: `runId`, `error` and so on. */
export const log: Record<Level, (message: string, fields?: Fields) => void> = {
  debug: (message, fields) => write('debug', message, fields),
  info: (message, fields) => write('info', message, fields),
  warn: (message, fields) => write('warn', message, fields),
  error: (message, fields) => write('error', message, fields),
}

export function configureLog(settings: LogSettings): void {
  shared.paichaLog = settings
}

export function currentLogSettings(): LogSettings {
  return shared.paichaLog ?? ONE_SHOT
}

function write(level: Level, message: string, fields: Fields = {}): void {
  const settings = currentLogSettings()
  if (LEVELS.indexOf(level) < LEVELS.indexOf(settings.level)) return
  const line = settings.format === 'json' ? jsonLine : textLine
  process.stderr.write(`${line({ time: new Date(), level, message, fields })}\n`)
}

import { type Fields, jsonLine, LEVELS, type Level, textLine } from './log-line'
import { type LogSettings, ONE_SHOT } from './log-settings'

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

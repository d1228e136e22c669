import { format, stripVTControlCharacters } from 'node:util'
import { configureLog, log, logSettings } from '@/lib/platform/config/log'
import type { Level } from '@/lib/platform/config/log-line'

const CONSOLE_LEVELS = { debug: 'debug', log: 'info', info: 'info', warn: 'warn', error: 'error' } as const

/** A server's log is JSON, unless a person is watching. */
export function startServerLog(): void {
  const settings = logSettings({ level: 'info', format: process.stderr.isTTY ? 'text' : 'json' })
  configureLog(settings)
  if (settings.format === 'json') captureOtherOutput()
}

/** What Next.js, libraries and Node.js print would otherwise break a collector's one object a line. */
function captureOtherOutput(): void {
  for (const [method, level] of Object.entries(CONSOLE_LEVELS)) {
    Object.assign(console, { [method]: (...parts: unknown[]) => logPrinted(level, parts) })
  }
  process.removeAllListeners('warning')
  process.on('warning', (error) => log.warn('Node.js gave a warning', { error }))
  process.on('uncaughtException', (error) => {
    // Next.js adds a listener of its own, which prints the error and carries on.
    if (process.listenerCount('uncaughtException') > 1) return
    log.error('Crashed', { error })
    process.exit(1)
  })
}

export function logPrinted(level: Level, parts: unknown[]): void {
  const error = parts.find((part) => part instanceof Error)
  const text = format(...parts.map((part) => (part instanceof Error ? part.message : part)))
  const message = stripVTControlCharacters(text).trim()
  if (message || error) log[level](message, { error })
}

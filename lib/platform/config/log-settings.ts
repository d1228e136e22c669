import { AppError } from '@/lib/base/errors'
import { LEVELS, type Level } from './log-line'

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

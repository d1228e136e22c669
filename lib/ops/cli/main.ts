import { CommanderError } from 'commander'
import { AppError } from '@/lib/base/errors'
import { configureLog, logSettings, ONE_SHOT } from '@/lib/platform/config/log'
import { printError, switchToJson } from './output'
import { createProgram } from './program'

/** Runs one command and ends the process. A command that found problems sets `process.exitCode`. */
export async function main(args: string[]): Promise<never> {
  // Looked for before parsing, so that a usage error is JSON too.
  if (args.includes('--json')) switchToJson()
  // A reader that has gone, as in `paicha … | head`, must not cut the clean-up short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

  const program = createProgram()
  try {
    configureLog(logSettings(ONE_SHOT))
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) process.exitCode = printError(error)
    else if (error.exitCode !== 0) process.exitCode = printError(usageError(error))
  }

  // Exits outright, since libraries leave timers behind, but only once a slow pipe has everything.
  await Promise.all([process.stdout, process.stderr].map(flush))
  process.exit()
}

function usageError(error: CommanderError): AppError {
  const cause =
    error.code === 'commander.help' ? 'a command is needed' : error.message.replace(/^error: /, '')
  return new AppError('usage', `${cause}\nSee: paicha --help`)
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve))
}

import { Command, CommanderError } from 'commander'
import { AppError } from '@/lib/base/errors'
import { configureLog, logSettings, ONE_SHOT } from '@/lib/platform/config/log'
import manifest from '@/package.json'
import * as assets from './commands/assets'
import * as backup from './commands/backup'
import * as doctor from './commands/doctor'
import * as intel from './commands/intel'
import * as models from './commands/models'
import * as plan from './commands/plan'
import * as serve from './commands/serve'
import * as triage from './commands/triage'
import * as user from './commands/user'
import * as workflow from './commands/workflow'
import { printError, printResult, switchToJson } from './output'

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

/** Each of these imports its heavy code inside its action, so that `--help` stays quick. */
const COMMANDS = [serve, triage, workflow, plan, user, doctor, intel, assets, models, backup]

export function createProgram(): Command {
  const program = new Command('paicha')
    .description(manifest.description)
    .version(manifest.version)
    .option('--json', 'print one JSON value on stdout')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      // Help and the version are results too, so `--json` holds for them.
      writeOut: (text) => printResult({ text: text.trimEnd() }, text.trimEnd()),
      // Usage errors are reported by the caller, like every other error.
      outputError: () => {},
    })
    .exitOverride()
  for (const command of COMMANDS) command.register(program)
  return program
}

import { Command } from 'commander'
import manifest from '@/package.json'
import * as assets from './commands/assets'
import * as backup from './commands/backup'
import * as doctor from './commands/doctor'
import * as intel from './commands/intel'
import * as models from './commands/models'
import * as plan from './commands/plan'
import * as serve from './commands/serve'
import * as token from './commands/token'
import * as triage from './commands/triage'
import * as user from './commands/user'
import * as workflow from './commands/workflow'
import { printResult } from './output'

/** Each of these imports its heavy code inside its action, so that `--help` stays quick. */
const COMMANDS: { register(program: Command): void }[] = [
  serve,
  triage,
  workflow,
  plan,
  token,
  user,
  doctor,
  intel,
  assets,
  models,
  backup,
]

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

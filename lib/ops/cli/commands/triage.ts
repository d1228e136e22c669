import { type Command, Option } from 'commander'
import { LANGUAGES } from '@/lib/base/language'
import type { TriageOptions } from '../triage-session'

export function register(program: Command): void {
  program
    .command('triage')
    .description('triage a vulnerability and write its report')
    .argument(
      '<text-or-file>',
      'a vulnerability id, a description, or a notice: PDF, OFD, Word, HTML, mail, zip, a scan or text',
    )
    .requiredOption('--out <dir>', 'the folder for the report')
    .option(
      '--answers <file>',
      'answers as JSON: {nodeId: values}, or {id: {nodeId: values}} for several flaws',
    )
    .option(
      '--notice <file>',
      'corrections to the notice, as JSON: {issuer, title, number, rating, deadline, exploited}',
    )
    .option('--assets <file>', 'an asset file to import and match')
    .option('--id <id>', 'which vulnerability, when the text names several')
    .addOption(new Option('--lang <language>', 'the language of the report').choices(LANGUAGES).default('zh'))
    .action(async (subject: string, options: TriageOptions) =>
      (await import('../triage')).triage(subject, options),
    )
}

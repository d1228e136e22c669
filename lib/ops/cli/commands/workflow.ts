import type { Command } from 'commander'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import type { Run } from '@/lib/report/runs/get-run'
import type { Problem } from '@/lib/workflow/validate/problem'
import { EXIT, printResult } from '../output'
import { readJsonFile } from '../read-file'

export function register(program: Command): void {
  program
    .command('validate')
    .description('list the problems of a workflow file, without running it')
    .argument('<file>', 'a workflow file')
    .action(validateFile)
  program
    .command('run')
    .description('run a workflow file until it ends or waits for an answer')
    .argument('<file>', 'a workflow file')
    .option('--input <file>', 'the run input, as JSON')
    .action(runFile)
}

async function validateFile(path: string): Promise<void> {
  const file = await readJsonFile(path)
  const { readImported } = await import('@/lib/workflow/flocks-import')
  const { validate } = await import('@/lib/workflow/validate/validate')
  const { builtInSetup } = await import('@/lib/engine/tools/setup')
  const { installPlugins } = await import('@/lib/ops/plugins')
  installPlugins()
  const problems = validate(readImported(file), builtInSetup())
  const errors = problems.filter(({ severity }) => severity === 'error').length
  const total =
    problems.length === 0
      ? 'No problems.'
      : `${count(errors, 'error')}, ${count(problems.length - errors, 'warning')}.`
  printResult({ problems }, [...problems.map(describeProblem), total].join('\n'))
  if (errors > 0) process.exitCode = EXIT.problems
  else if (problems.some(({ code }) => code.endsWith('-not-checked'))) process.exitCode = EXIT.couldNotRun
}

function describeProblem({ severity, code, message, fix }: Problem): string {
  return `${severity} ${code}: ${message}${fix ? `\n  Fix: ${fix.label}` : ''}`
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`
}

async function runFile(path: string, options: { input?: string }): Promise<void> {
  const file = await readJsonFile(path)
  const input = options.input === undefined ? {} : await readJsonFile(options.input)
  const { startFile } = await import('@/lib/engine/runs/start-run')
  const { driveToQuestion } = await import('../answers/carry-through')
  const { withDatabase } = await import('../with-database')
  const run = await withDatabase(async () => driveToQuestion(await startFile(COMMAND_LINE, file, input)))
  printResult(run, `Run ${run.id}: ${run.status}\n${outcomeOf(run)}`.trim())
  if (run.status === 'failed' || run.status === 'cancelled') process.exitCode = EXIT.problems
}

function outcomeOf({ error, output, questions }: Run): string {
  if (error) return error.nodeId ? `${error.nodeId}: ${error.message}` : error.message
  if (output) return JSON.stringify(output, null, 2)
  const open = questions.filter(({ state }) => state === 'open')
  return open.map(({ id, nodeId }) => `Open question ${id} (${nodeId})`).join('\n')
}

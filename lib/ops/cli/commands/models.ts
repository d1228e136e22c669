import type { Command } from 'commander'
import { EXIT, printProgress, printResult } from '../output'

export function register(program: Command): void {
  program
    .command('models')
    .description('work with the models that are set up')
    .command('check')
    .description("put the assistant's model through its scenarios, on scratch data")
    .action(check)
}

async function check(): Promise<void> {
  const { readModelSetup, runScenarios } = await import('@/lib/assistant/scenarios/run-scenarios')
  const { withDatabase, withScratchDatabase } = await import('../with-database')
  const setup = await withDatabase(readModelSetup)
  printProgress(`Checking ${setup.model} on scratch data. Its provider bills these calls as usual.`)
  let done = 0
  const { scenarios, tokens } = await withScratchDatabase(() =>
    runScenarios(setup, ({ name }) => printProgress(`Tried ${++done}: ${name}`)),
  )
  const passed = scenarios.filter((each) => each.passed).length
  const lines = [
    ...scenarios.map(({ name, passed, cause }) => (passed ? `pass  ${name}` : `FAIL  ${name}: ${cause}`)),
    `${setup.model} passed ${passed} of ${scenarios.length}, with ${tokens.input} tokens in and ${tokens.output} out.`,
  ]
  printResult({ model: setup.model, scenarios, tokens }, lines.join('\n'))
  if (passed < scenarios.length) process.exitCode = EXIT.problems
}

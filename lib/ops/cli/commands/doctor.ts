import type { Command } from 'commander'
import type { Health } from '@/lib/ops/health/doctor'
import { EXIT, printResult } from '../output'

const ENDINGS = {
  green: { code: EXIT.fine, text: 'Everything that is set up works.' },
  red: { code: EXIT.problems, text: 'Problems were found.' },
  fault: { code: EXIT.couldNotRun, text: 'Some checks could not run.' },
}

export function register(program: Command): void {
  program
    .command('doctor')
    .description('prove that this installation works, by running each part')
    .action(async () => {
      const health = await examine()
      printResult(health, describe(health))
      process.exitCode = ENDINGS[health.verdict].code
    })
}

async function examine(): Promise<Health> {
  const { checkHealth } = await import('@/lib/ops/health/doctor')
  const { withDatabase } = await import('../with-database')
  return withDatabase(checkHealth).catch((databaseError: unknown) => checkHealth({ databaseError }))
}

function describe({ verdict, build, checks }: Health): string {
  const lines = checks.flatMap((check) => [
    `${(check.verdict === 'not_applicable' ? 'n/a' : check.verdict).padEnd(7)}${check.group === 'gates' ? 'Gate: ' : ''}${check.title.en}${check.checked > 1 ? ` (${check.checked} checked)` : ''}`,
    ...[check.note ?? [], check.failures].flat().map(({ en }) => `         ${en}`),
  ])
  const heading = `Paicha ${build.version}, commit ${build.commit}, tree ${build.tree}`
  return [heading, '', ...lines, '', ENDINGS[verdict].text].join('\n')
}

import type { Command } from 'commander'
import type { ImportResult } from '@/lib/evidence/intel/import'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { EXIT, printProgress, printResult } from '../output'

const PROGRESS_MS = 2_000

export function register(program: Command): void {
  program
    .command('intel')
    .description('manage vulnerability intelligence')
    .command('import')
    .description('import the intelligence sources’ files; run it again to resume')
    .argument('<path...>', 'files, folders, or zip, gzip or tar.gz archives')
    .action(importIntel)
}

async function importIntel(paths: string[]): Promise<void> {
  const { checkPaths, foundAnything, importAs, importPaths } = await import('@/lib/evidence/intel/import')
  const { withDatabase } = await import('../with-database')
  // Before the database starts, which takes a few seconds the first time.
  await checkPaths(paths)
  let [shownAt, resumed] = [Date.now(), 0]
  const showProgress = (soFar: ImportResult, percent: number): void => {
    if (soFar.resumed > resumed)
      printProgress(`Resuming an interrupted import after ${soFar.resumed} records`)
    resumed = soFar.resumed
    if (Date.now() < shownAt + PROGRESS_MS) return
    shownAt = Date.now()
    printProgress(`${percent}%, ${soFar.records + soFar.unchanged} records read`)
  }
  const result = await withDatabase(() =>
    importAs(COMMAND_LINE, paths, () => importPaths(paths, showProgress)),
  )
  const { cve = 0, ...others } = result.bySource
  const ofOthers = Object.entries(others).map(([source, count]) => `${source.toUpperCase()}: ${count}, `)
  for (const [reason, files] of groupSkipped(result)) {
    printProgress(`Skipped ${files[0]}${files.length > 1 ? ` and ${files.length - 1} more` : ''}: ${reason}`)
  }
  for (const { file, message } of result.problems) printProgress(`Problem in ${file}: ${message.en}`)
  printResult(
    {
      ...result,
      skipped: result.skipped.map(({ file, reason }) => ({ file, reason: reason.en })),
      problems: result.problems.map(({ file, message }) => ({ file, message: message.en })),
    },
    `CVE records: ${cve}, ${ofOthers.join('')}KEV entries: ${result.kevEntries}, already stored: ${result.unchanged}, ` +
      `files skipped: ${result.skipped.length}, problems: ${result.problems.length}`,
  )
  if (!foundAnything(result)) process.exitCode = EXIT.unusableInput
  else if (result.problems.length > 0) process.exitCode = EXIT.problems
}

function groupSkipped({ skipped }: ImportResult): Map<string, string[]> {
  const groups = new Map<string, string[]>()
  for (const { file, reason } of skipped) {
    const files = groups.get(reason.en) ?? []
    files.push(file)
    groups.set(reason.en, files)
  }
  return groups
}

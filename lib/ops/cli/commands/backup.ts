import path from 'node:path'
import type { Command } from 'commander'
import { AppError } from '@/lib/base/errors'
import { formatBytes } from '@/lib/base/limits'
import type { BackupOptions, BackupResult } from '@/lib/ops/backup/create-backup'
import type { Contents } from '@/lib/ops/backup/manifest'
import { COMMAND_LINE } from '@/lib/platform/accounts/roles'
import { printProgress, printResult } from '../output'

export function register(program: Command): void {
  program
    .command('backup')
    .description('save all data to one file, also while a server is running')
    .argument('<file>', 'the file to write, a .tar.gz')
    .option('--with-key', 'include the encryption key: whoever has the file can then read stored secrets')
    .option('--overwrite', 'replace the file if it exists')
    .action(backUp)
  program
    .command('restore')
    .description('load a backup into an empty installation, whole or not at all')
    .argument('<file>', 'a file written by "paicha backup"')
    .option('--replace', "delete this installation's data and put the backup in its place")
    .option('--check', 'only check that the file is whole and that this release can read it')
    .action(restore)
}

async function backUp(file: string, options: BackupOptions): Promise<void> {
  if (file === '-' || file.endsWith('/')) {
    const message = `Name the file to write, as in backup.tar.gz. "${file}" means a folder or stdout.`
    throw new AppError('cannot-write', message)
  }
  const { createBackup, requireInstallation } = await import('@/lib/ops/backup/create-backup')
  requireInstallation()
  const { withUnmigratedDatabase } = await import('../with-database')
  const result = await withUnmigratedDatabase(() => createBackup(COMMAND_LINE, path.resolve(file), options))
  printWarnings(result.warnings)
  printProgress(keyAdvice(result))
  printResult(result, `Saved ${describe(result)} to ${result.file} (${formatBytes(result.bytes)}).`)
}

function keyAdvice({ key }: BackupResult): string {
  if (!key) return 'No encryption key was found here, so the backup names none.'
  if (key.included)
    return 'The backup includes the encryption key: whoever has it can read the stored secrets.'
  return `The encryption key is not in the backup. Keep a copy of ${key.source} apart from it, or add --with-key: without the key, stored secrets cannot be opened after a restore.`
}

async function restore(given: string, options: { replace?: boolean; check?: boolean }): Promise<void> {
  const { inspectBackup } = await import('@/lib/ops/backup/inspect')
  const { contentsOf } = await import('@/lib/ops/backup/manifest')
  const backup = await inspectBackup(path.resolve(given))
  const contents = contentsOf(backup.manifest)
  const whole = `The backup is whole: ${describe(contents)}, saved by Paicha ${contents.release} at ${contents.createdAt}.`
  if (options.check) return printResult({ file: backup.file, ...contents, key: backup.manifest.key }, whole)

  printProgress(`${whole} Restoring…`)
  const { restoreBackup } = await import('@/lib/ops/backup/restore-backup')
  const { withUnmigratedDatabase } = await import('../with-database')
  const result = await withUnmigratedDatabase(() => restoreBackup(COMMAND_LINE, backup, options))
  printWarnings(result.warnings)
  printResult(result, `Restored ${describe(result)}.`)
}

function describe({ rows, tables, files }: Contents): string {
  const inTables = `${rows.toLocaleString('en')} rows in ${tables} tables`
  return files === 0 ? inTables : `${inTables} and ${files} workflow file${files === 1 ? '' : 's'}`
}

function printWarnings(warnings: string[]): void {
  for (const warning of warnings) printProgress(`Warning: ${warning}`)
}

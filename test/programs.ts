import { accessSync, constants } from 'node:fs'
import path from 'node:path'

/** The full path of the first of `names` that is on PATH. */
export function findProgram(...names: string[]): string | null {
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(isExecutable) ?? null
}

/**
 * For `test.skipIf(lacksPrograms('soffice', 'pdftotext'))`. Says what is missing; in CI, where a
 * skipped test would pass unseen, it throws instead.
 */
export function lacksPrograms(...names: string[]): boolean {
  const missing = names.filter((name) => !findProgram(name))
  if (missing.length > 0) skipOrFail(`${missing.join(', ')} not found on PATH`)
  return missing.length > 0
}

export function skipOrFail(reason: string): void {
  if (process.env.CI === 'true') throw new Error(`${reason}, and CI may not skip tests.`)
  process.stderr.write(`Skipping tests: ${reason}.\n`)
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return true
  } catch {
    return false
  }
}

import { findProgram } from '../lib/platform/config/find-program'

export { findProgram }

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

import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { useDatabase } from '@/test/database'
import { cveJson } from '@/test/intel-records'
import { createProgram } from '../main'

useDatabase()

const RECORD = JSON.stringify(cveJson('CVE-2099-0001'))

afterEach(() => {
  process.exitCode = undefined
  vi.restoreAllMocks()
})

test.each([
  [undefined, { 'a.json': RECORD, 'README.md': 'Notes' }, 'files skipped: 1, problems: 0'],
  [1, { 'a.json': RECORD, 'b.json': RECORD.slice(0, 90) }, 'files skipped: 0, problems: 1'],
  [2, { 'README.md': 'Notes' }, 'CVE records: 0'],
])('intel import sets the exit code %s', async (exitCode, files, summary) => {
  const folder = await mkdtemp(join(tmpdir(), 'paicha-intel-'))
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content)
  const stdout = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  await createProgram().parseAsync(['intel', 'import', folder], { from: 'user' })
  await rm(folder, { recursive: true })
  expect(process.exitCode).toBe(exitCode)
  expect(stdout).toHaveBeenLastCalledWith(expect.stringContaining(summary))
})

import { statSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { temporaryFolder } from '@/test/folders'
import { installationSecret } from './secret'

afterEach(() => vi.unstubAllEnvs())

function secretOf(home: string, variable = '') {
  vi.stubEnv('PAICHA_HOME', home)
  vi.stubEnv('PAICHA_SECRET', variable)
  return installationSecret()
}

test('each data folder keeps its own secret, readable by its owner only', () => {
  const home = `${temporaryFolder()}/new`
  const secret = secretOf(home)
  expect(secretOf(home)).toBe(secret)
  expect(secretOf(temporaryFolder())).not.toBe(secret)
  expect(statSync(`${home}/secret`).mode & 0o777).toBe(0o600)
})

test('PAICHA_SECRET wins, unless it is short', () => {
  expect(secretOf(temporaryFolder(), 'x'.repeat(32))).toBe('x'.repeat(32))
  expect(() => secretOf(temporaryFolder(), 'short')).toThrow('PAICHA_SECRET must hold at least 32')
})

test('a data folder that is a file is named', () => {
  const file = `${temporaryFolder({ file: '' })}/file`
  expect(() => secretOf(file)).toThrow(`The data folder ${file} cannot be used`)
})

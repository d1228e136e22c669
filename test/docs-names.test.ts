import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'

const ROOT = path.join(import.meta.dirname, '..')

function readAll(folder: string, name: RegExp): string {
  return readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => name.test(file) && !/test|generated/.test(file))
    .map((file) => readFileSync(path.join(ROOT, folder, file), 'utf8'))
    .join('\n')
}

const manual = readAll('docs', /\.md$/)
const source = readAll('lib', /\.ts$/)

// The code has no one list of these, so the manual's lists are written by hand.
test.each([
  ['environment variable', /\bPAICHA_[A-Z_]*[A-Z]\b/g],
  ['metric', /(?<=')paicha_[a-z_]+(?=',\s*(help|'|$))/gm],
  ['problem code', /(?<=(?<![.\w])(error|warning)\(\s*')[a-z-]+(?=')/g],
])('the manual names every %s', (_, pattern) => {
  const names = [...new Set(source.match(pattern))]
  expect(names.length).toBeGreaterThan(8)
  expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(manual))).toEqual([])
})

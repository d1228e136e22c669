import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { generatePages } from './pages'

test('the generated pages are current', async () => {
  const pages = Object.entries(await generatePages())
  const stale = pages.filter(([file, text]) => readFileSync(file, 'utf8') !== text).map(([file]) => file)
  expect(pages.length).toBeGreaterThan(1)
  expect(stale, 'Run `npm run docs`').toEqual([])
})

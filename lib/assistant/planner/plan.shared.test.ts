import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { planText } from './plan'

const CASES = readFileSync(new URL('../../../../shared/cases/plans.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

test.each(CASES)('$id gives exactly its types', ({ text, types }) => {
  expect(planText(text).tasks.map(({ type }) => type)).toEqual(types)
})

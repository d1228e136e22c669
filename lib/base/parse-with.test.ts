import { expect, it } from 'vitest'
import { z } from 'zod'
import { refusalOf } from '@/test/errors'
import { plainLine } from './fields'
import { parseWith } from './parse-with'

it('gives each cause in both languages, for Zod’s checks and for our own', () => {
  const schema = z.object({ name: plainLine, score: z.number().max(10) })
  const { phrase } = refusalOf(() => parseWith(schema, { name: ' ', score: 11 }))
  expect(phrase.en).toMatch(/^name: must not be blank; score: Too big.*10$/)
  expect(phrase.zh).toMatch(/^输入有误：name: 不能为空；score: 数值过大.*10$/)
})

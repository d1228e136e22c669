import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { ERRORS, REPORTED_CODES } from './error-codes'
import { AppError } from './errors'

const codes = [...Object.values(ERRORS).flatMap(({ codes }) => codes), ...REPORTED_CODES]

test('every code is used', () => {
  const source = ['app', 'components', 'lib']
    .flatMap((top) => readdirSync(top, { recursive: true }).map((file) => `${top}/${file}`))
    .filter((file) => /\.tsx?$/.test(file) && !/\.test\.|error-codes\.ts$/.test(file))
    .map((file) => readFileSync(file, 'utf8'))
  const used = new Set(source.join().match(/(?<=')[a-z\d-]+(?=')/g))
  expect(codes.filter((code) => !used.has(code))).toEqual([])
})

test('no code is listed twice', () => {
  expect(codes.filter((code, at) => codes.indexOf(code) !== at)).toEqual([])
})

test('the kind follows from the code, unless it is given', () => {
  expect(new AppError('run-not-found', '').kind).toBe('not-found')
  expect(new AppError('wrong-credentials', '').kind).toBe('unauthenticated')
  expect(new AppError('wrong-credentials', '', { kind: 'invalid' }).kind).toBe('invalid')
})

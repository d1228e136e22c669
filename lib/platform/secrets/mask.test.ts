import { inspect } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Mask } from './mask'

const VALUE = 'p@ss "w/rd"+密&\\x'
const maskOf = (value) => new Mask([{ name: 'KEY', value }])

test.each([
  ['plain', VALUE],
  ['upper-case', VALUE.toUpperCase()],
  ['percent-encoded', encodeURIComponent(VALUE)],
  ['twice percent-encoded', encodeURIComponent(encodeURIComponent(VALUE))],
  ['form-encoded', new URLSearchParams({ a: VALUE }).toString().slice(2)],
  ['PHP’s JSON', 'p@ss \\"w\\/rd\\"+\\u5bc6&\\\\x'],
  ['HTML', 'p@ss &quot;w&#x2F;rd&quot;+&#23494;&amp;\\x'],
  ['Latin-1', Buffer.from(VALUE).toString('latin1')],
  ['hex', Buffer.from(VALUE).toString('hex')],
  ['base64', Buffer.from(VALUE).toString('base64')],
])('a %s echo is masked', (_, echo) => {
  expect(maskOf(VALUE).text(`<${echo}>`)).toBe('<[secret KEY]>')
})

test.each(['a:', 'ab:', 'abc:'])('a value is found inside Basic auth after “%s”', (user) => {
  expect(maskOf(VALUE).text(Buffer.from(user + VALUE).toString('base64'))).toMatch(
    /^.{0,6}\[secret KEY\].{0,4}$/,
  )
})

test('the token alone is masked, of a secret URL and of a whole header value', () => {
  const token = 'f3a9c2d17b6e4a0588'
  for (const value of [
    `https://chat.test/send?key=${token}`,
    `https://chat.test/send/${token}`,
    `Bearer ${token}`,
  ]) {
    expect(maskOf(value).text(`send: bad ${token}`)).toBe('send: bad [secret KEY]')
  }
})

test('overlapping secrets leave no part of either', () => {
  const mask = new Mask([
    { name: 'A', value: 'abcdefgh' },
    { name: 'B', value: 'efghijkl' },
  ])
  expect(mask.text('<abcdefghijkl> efghijkl')).toBe('<[secret A]> [secret B]')
})

test('the longest value is masked, and text that only starts like it is not', () => {
  const value = Array.from({ length: 2048 }, (_, index) => `${index}/`.padStart(4, '-').slice(-4)).join('')
  const mask = maskOf(value)
  expect(mask.text(`<${value}>`)).toBe('<[secret KEY]>')
  expect(mask.finds(value.slice(0, 300))).toBe(false)
})

test('keys and numbers are masked in JSON, and the rest keeps its type', () => {
  expect(maskOf('123456').json({ 123456: [123456, 7, null, true] })).toEqual({
    '[secret KEY]': ['[secret KEY]', 7, null, true],
  })
})

test('an error loses the value, also from its cause and stack', () => {
  const masked = maskOf('hunter22').error(new Error('bad hunter22', { cause: new Error('hunter22') }))
  expect(masked.message).toBe('bad [secret KEY]')
  expect(inspect(masked)).not.toContain('hunter22')
})

test('any value is found as it is, in a URL and in JSON', () => {
  const values = fc.oneof(fc.string({ minLength: 6 }), fc.string({ minLength: 6, unit: 'binary' }))
  fc.assert(
    fc.property(values, (value) => {
      const mask = maskOf(value)
      return [value, encodeURIComponent(value), JSON.stringify(value)].every((echo) =>
        mask.finds(`x${echo}x`),
      )
    }),
    { numRuns: 50 },
  )
})

import { createTranslator } from 'next-intl'
import { expect, test } from 'vitest'
import { CATALOG } from '.'

const entries = (part, path = []) =>
  Array.isArray(part)
    ? [[path.join('.'), part]]
    : Object.entries(part).flatMap(([key, inner]) => entries(inner, [...path, key]))

/** The arguments that formatting a message really reads. A message that does not parse throws. */
function argumentsOf(message) {
  const read = new Set()
  const values = Object.fromEntries(
    [...message.matchAll(/\{(\w+)[,}]/g)].map(([, name]) => {
      read.add(name)
      return [name, 2]
    }),
  )
  const onError = (error) => {
    throw error
  }
  expect(createTranslator({ locale: 'en', messages: { message }, onError })('message', values)).not.toMatch(
    /\{\w+[,}]/,
  )
  return [...read].sort()
}

test('every message parses, and takes the same arguments in both languages', () => {
  const all = entries(CATALOG)
  expect(all.length).toBeGreaterThan(100)
  for (const [key, [en, zh]] of all) expect(argumentsOf(zh), key).toEqual(argumentsOf(en))
})

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import type { JsonObject } from '@/lib/base/json'
import { sigmaRule } from '@/test/logs'
import { NO, UNTOLD, YES } from './logic'
import { compileRule, listFlawIds } from './rule'
import { needlesOf, splitWildcards, wildcardMatcher } from './wildcards'

function run(detection: JsonObject, fields: Record<string, string>): number | string {
  const rule = compileRule(sigmaRule(detection))
  if ('unsupported' in rule) return rule.unsupported.en
  return rule.test.run({
    read: (field) =>
      field === null
        ? [Object.values(fields).join(' ')]
        : field in fields
          ? [fields[field] ?? '']
          : undefined,
    isEmpty: (field) => !fields[field],
  })
}

describe('values', () => {
  test.each<[string, unknown, string, boolean]>([
    ['f', 'Abc', 'aBC', true],
    ['f', 'abc', 'abcd', false],
    ['f|cased', 'Abc', 'abc', false],
    ['f', 'a?c', 'abc', true],
    ['f', 'a?c', 'ac', false],
    ['f', 'a*c', 'a/b\nc', true],
    ['f', 'a.c', 'abc', false],
    ['f', String.raw`a\*c`, 'abc', false],
    ['f', String.raw`a\?c`, 'a?c', true],
    ['f', String.raw`a\b`, 'a\\b', true],
    ['f', String.raw`a\\b`, 'a\\b', true],
    ['f', String.raw`a\\*`, 'a\\bcd', true],
    ['f', String.raw`a\\\*`, 'a\\*', true],
    ['f', String.raw`a\\\\b`, 'a\\\\b', true],
    ['f|contains', 'b\\', 'ab\\c', true],
    ['f|startswith', 'b', 'abc', false],
    ['f|endswith', 'b', 'abab', true],
    ['f|contains', ['x', 'b'], 'abc', true],
    ['f|contains|all', ['x', 'b'], 'abc', false],
    ['f|contains|all', ['c', 'a'], 'abc', true],
    ['f', 200, '200', true],
    ['f', null, '', true],
    ['f', null, 'a', false],
    ['f|exists', 'true', 'a', true],
    ['f|neq', ['a', 'b'], 'b', false],
    ['f|gte', '500', '500', true],
    ['f|lt', '500', '500', false],
    ['f|cidr', '10.0.0.0/8', '::ffff:10.1.2.3', true],
    ['f|cidr', '10.0.0.0/8', '2001:db8::1', false],
    ['f|re', 'b.{2}$', 'abcd', true],
    ['f|re', 'B', 'abc', false],
    ['f|re|i', 'B', 'abc', true],
    ['f|base64|contains', 'whoami', 'x=d2hvYW1p', true],
    ['|all', ['c', 'a'], 'abc', true],
  ])('%s: %j against %j is %s', (key, value, text, matches) => {
    expect(run({ s: { [key]: value }, condition: 's' }, { f: text })).toBe(matches ? YES : NO)
  })

  test('base64offset finds a text wherever it lies in what was encoded', () => {
    const property = fc.property(fc.string(), fc.string(), (before, after) => {
      const f = Buffer.from(`${before}/bin/bash${after}`).toString('base64')
      expect(run({ s: { 'f|base64offset|contains': '/bin/bash' }, condition: 's' }, { f })).toBe(YES)
    })
    fc.assert(property, { seed: 17 })
  })

  test('wildcards mean what the plain expression means, and every match holds the needle', () => {
    const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 7 })
    const property = fc.property(textOf('a', 'b', '*', '?'), textOf('a', 'B'), (value, text) => {
      const expected = new RegExp(`^${value.replaceAll('?', '.').replaceAll('*', '.*')}$`, 'i').test(text)
      expect(wildcardMatcher(splitWildcards(value))(text)).toBe(expected)
      if (expected) expect(text.toLowerCase()).toContain(needlesOf(splitWildcards(value))?.[0] ?? '')
    })
    fc.assert(property, { seed: 17, numRuns: 2_000 })
  })

  test.each([{ 'f|re': '^(a+)+$' }, { 'f|re': '(a|aa)*(.*a){20}b' }, { f: `${'*a'.repeat(30)}*b` }])(
    '%j ends on a text that would make a backtracking engine hang',
    (s) => expect(run({ s, condition: 's' }, { f: `${'a'.repeat(20_000)}!` })).toBe(NO),
  )
})

describe('conditions', () => {
  const selections = { sel_a: { a: '1' }, sel_b: [{ b: '1' }, { b: '2' }], _c: { c: '1' } }

  test.each<[unknown, string, boolean]>([
    ['sel_a or sel_b and _c', '100', true],
    ['(sel_a or sel_b) and _c', '100', false],
    ['not sel_a and sel_b', '020', true],
    ['all of sel_*', '120', true],
    ['all of them', '110', true],
    ['1 of them', '001', false],
    ['_c and not 1 of sel*', '011', false],
    [['sel_a', '_c'], '001', true],
  ])('%j on %s is %s', (condition, [a = '', b = '', c = ''], matches) => {
    expect(run({ ...selections, condition }, { a, b, c })).toBe(matches ? YES : NO)
  })

  test('any nesting gives what the same logic gives', () => {
    type Sample = [text: string, value: boolean]
    const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
      sample: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom<Sample>(['sel_a', true], ['_c', false]),
        tie('sample').map(([text, value]): Sample => [`not ${text}`, !value]),
        fc
          .tuple(tie('sample'), tie('sample'), tie('sample'))
          .map(([a, b, c]): Sample => [`(${a[0]} or ${b[0]} and ${c[0]})`, a[1] || (b[1] && c[1])]),
      ),
    }))
    const property = fc.property(sample, ([condition, value]) => {
      expect(run({ ...selections, condition }, { a: '1', c: '0' })).toBe(value ? YES : NO)
    })
    fc.assert(property, { seed: 17 })
  })

  test('a field that the log lacks decides nothing, also under "not"', () => {
    expect(run({ ...selections, condition: 'sel_a and not _c' }, { a: '1' })).toBe(UNTOLD)
    expect(run({ ...selections, condition: 'sel_a or _c' }, { a: '1' })).toBe(YES)
  })
})

test.each<[JsonObject, string]>([
  [{ s: { f: 'a' }, condition: 's | count() by c-ip > 10' }, 'counts or correlates'],
  [{ s: { 'f|expand': '%Servers%' }, condition: 's' }, 'modifier “expand”'],
  [{ s: { 'f|re': '(a)\\1' }, condition: 's' }, 'regular expression'],
  [{ s: { f: 'a' }, condition: 's and other' }, '“other”, which it does not define'],
  [{ s: { f: 'a' }, condition: '(s' }, 'cannot be read'],
  [{ s: { f: 'a' }, condition: 'not '.repeat(9_000) }, 'cannot be read'],
  [{ s: {}, condition: 's' }, 'cannot stand there'],
  [{ s: { f: 'a' } }, 'no condition'],
])('a rule that cannot be run says why: %#', (detection, reason) => {
  expect(run(detection, { f: 'a' })).toContain(reason)
})

test('whatever a rule holds, it is compiled or has a reason', () => {
  const key = fc.constantFrom(
    'f',
    'f|re',
    'f|contains|all',
    '|all',
    'f|cidr',
    'f|gt',
    'constructor',
    'f|base64',
  )
  const selection = fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue({ maxDepth: 1 })))
  const property = fc.property(selection, fc.constantFrom('s', 'not s', '1 of *'), (s, condition) => {
    expect(String(run({ s, condition }, { f: 'a' }))).toMatch(/^(0|0\.5|1|[a-z]+ .+)$/s)
  })
  fc.assert(property, { seed: 17, numRuns: 500 })
})

test('a rule belongs to the flaws that its tags or its title name', () => {
  const rule = { title: 'Acme CNVD-2099-12345', tags: ['attack.t1190', 'cve.2099-0001', 'cve.2099.0002'] }
  expect(listFlawIds(rule)).toEqual(['CVE-2099-0001', 'CVE-2099-0002', 'CNVD-2099-12345'])
})

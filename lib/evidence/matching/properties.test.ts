import fc from 'fast-check'
import { expect, test } from 'vitest'
import { claimsOfCve } from '@/lib/evidence/intel/claims/cve'
import { claimsOfListed } from '@/lib/evidence/intel/claims/listed'
import { claimsOfOsv } from '@/lib/evidence/intel/claims/osv'
import { claimsOfNvd } from '@/lib/evidence/intel/sources/nvd'
import type { Claim } from '@/lib/evidence/model/claim'
import { component, cveRecord, matcherOf, statusOf, TEST_ID } from '@/test/matching'
import { keysOf } from './keys'
import { ORDERS } from './versions/ecosystems'
import { compareGeneric, readVersion } from './versions/generic'

const RUNS = { seed: 5, numRuns: 400 }
const dotted = (minLength: number, maxLength: number): fc.Arbitrary<string> =>
  fc.array(fc.nat(3), { minLength, maxLength }).map((numbers) => numbers.join('.'))
const SUFFIXES = [
  '',
  '',
  '',
  'a',
  'zb',
  'p1',
  '-1',
  '-rc1',
  '-beta.2',
  '.M1',
  '_p2',
  '-r1',
  '~rc1',
  '.post1',
  ' SP1',
  'R2',
]
const version = fc.tuple(dotted(2, 3), fc.constantFrom(...SUFFIXES)).map((parts) => parts.join(''))

function expectConsistent<Item>(items: Item[], compare: (a: Item, b: Item) => number | null): void {
  const signs = items.map((a) => items.map((b) => Math.sign(compare(a, b) ?? Number.NaN) + 0))
  const faults = signs.flatMap((row, a) =>
    row.flatMap((sign, b) => {
      const isMirrored = Object.is(sign, 0 - (signs[b]?.[a] ?? 0))
      const isTransitive = !(sign <= 0) || row.every((far, c) => !((signs[b]?.[c] ?? 1) <= 0 && far > 0))
      return isMirrored && isTransitive && (a !== b || sign === 0) ? [] : [[items[a], items[b]]]
    }),
  )
  expect(faults).toEqual([])
}

test.each([...ORDERS])('the %s order is total and consistent', (_, order) => {
  const versions = fc.sample(version, { seed: 5, numRuns: 150 }).filter(order.reads).slice(0, 50)
  expect(versions.length).toBeGreaterThan(10)
  expect(versions.every((each) => Number.isFinite(order.compare(each, '1.1.1')))).toBe(true)
  expectConsistent(versions, order.compare)
})

test('the generic order never contradicts itself', () => {
  expectConsistent(
    fc.sample(version, { seed: 5, numRuns: 120 }).flatMap((each) => readVersion(each) ?? []),
    compareGeneric,
  )
})

const entry = fc.record(
  {
    version: dotted(2, 3),
    lessThan: dotted(3, 3),
    status: fc.constantFrom('affected', 'affected', 'unaffected'),
  },
  { requiredKeys: ['version', 'status'] },
)
const entries = fc.array(entry, { minLength: 1, maxLength: 3 })
const defaultStatus = fc.constantFrom('affected', 'unaffected', undefined)
const claimsOf = (versions: object[], defaultStatus?: string): Claim[] =>
  claimsOfCve(cveRecord({ affected: [{ product: 'Widget', versions, defaultStatus }] }))

test('a version that is cut short or missing is cleared only if the whole one is', () => {
  fc.assert(
    fc.property(entries, defaultStatus, dotted(3, 3), (versions, others, whole) => {
      const matcher = matcherOf(claimsOf(versions, others))
      if (statusOf(matcher, 'Widget', whole) !== 'affected') return
      const [major, minor] = whole.split('.')
      for (const part of [`${major}.${minor}`, `${major}.${minor}.x`, `${major}.x`, `${major}`, null]) {
        expect(statusOf(matcher, 'Widget', part)).not.toBe('not_affected')
      }
    }),
    RUNS,
  )
})

test('a record that loses its default or an affected entry clears nothing new', () => {
  fc.assert(
    fc.property(entries, defaultStatus, dotted(2, 3), (versions, others, installed) => {
      const status = (claims: Claim[]): string | null => statusOf(matcherOf(claims), 'Widget', installed)
      if (status(claimsOf(versions, others)) === 'not_affected') return
      if (others === 'unaffected') expect(status(claimsOf(versions))).not.toBe('not_affected')
      const smudged = versions.map((each, index) =>
        index === 0 && each.status === 'affected' ? { ...each, version: '#?' } : each,
      )
      expect(status(claimsOf(smudged, others))).not.toBe('not_affected')
    }),
    RUNS,
  )
})

test('whatever matches shares a key with the matcher', () => {
  const word = fc.constantFrom(
    'Apache',
    'widget',
    'Widget2',
    'core',
    'ui',
    '泛微',
    'OA',
    '档案',
    'e-cology',
    'server',
    'acme',
  )
  const name = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => words.join(' '))
  const purl = fc.constantFrom(
    null,
    null,
    'pkg:npm/%40widget/core@1.0.0',
    'pkg:deb/debian/libwidget@1.0-1',
    'pkg:',
  )
  fc.assert(
    fc.property(
      name,
      name,
      fc.boolean(),
      purl,
      fc.subarray([TEST_ID]),
      (theirs, ours, isListed, purl, findings) => {
        const matcher = matcherOf([], isListed ? { product: theirs, versions: '< 2' } : { name: theirs })
        const asset = component(ours, '1.0', { purl, findings })
        if (matcher.match(asset)) expect(keysOf(asset).some((key) => matcher.keys.includes(key))).toBe(true)
      },
    ),
    RUNS,
  )
})

test('the readers take any JSON and any text', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.string({ unit: 'grapheme' }), (odd, text) => {
      const claims = [
        ...claimsOfCve(
          cveRecord({ affected: [odd, { product: text, cpes: odd, versions: [odd, { version: text }] }] }),
        ),
        ...claimsOfNvd({ id: TEST_ID, configurations: odd, affected: odd }),
        ...claimsOfOsv({ id: TEST_ID, affected: [{ package: { name: text }, ranges: odd, versions: odd }] }),
        ...claimsOfListed('cnvd', TEST_ID, [text]),
      ]
      expect(JSON.parse(JSON.stringify(claims))).toEqual(claims)
      const keys = keysOf(component(text, text, { purl: `pkg:npm/${text}`, cpe: `cpe:/a:${text}:${text}` }))
      expect([...keys, ...matcherOf(claims, { versions: text }).keys].join('')).not.toContain('\0')
    }),
    { ...RUNS, numRuns: 150 },
  )
})

import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { cveJson, rangeText } from '@/test/intel-records'
import { readCveRecord } from './read-record'

const ID = 'CVE-2099-0001'
const read = (cna, adp = []) => {
  const json = cveJson(ID, cna)
  return readCveRecord({ ...json, containers: { ...json.containers, adp } }, 'import')
}
const product = (versions, rest = {}) =>
  read({
    affected: [
      {
        vendor: 'Acme',
        product: 'Gate',
        versions: versions.map((each) => ({ status: 'affected', ...each })),
        ...rest,
      },
    ],
  }).products[0]
const safe = (entry) => ({ status: 'unaffected', ...entry })

describe('version ranges', () => {
  test.each([
    [[{ version: '>= 2.0, < 2.4' }, { version: '<= 1.9' }], '(,1.9] [2.0,2.4)', ['2.4']],
    [[{ version: 'v1.2 - v1.5' }, { version: '= 3.0' }], '[v1.2,v1.5] 3.0', []],
    [[{ version: 'prior to 4.1' }], '(,4.1)', ['4.1']],
    [[{ version: '1.0, 1.1' }, { version: '2.x' }], '1.0 1.1 [2.0,2.*]', []],
    [[{ version: '＜ 4.1.' }], '(,4.1)', ['4.1']],
    [[{ version: 'All versions' }], '(,)', []],
    [[{ version: '1.4', lessThanOrEqual: '<=' }], '(,1.4]', []],
    [[{ version: '1.4', lessThan: '1.4' }], '(,1.4)', ['1.4']],
    [[{ version: '3.1.*', lessThan: '3.1.9' }], '[3.1.0,3.1.9)', ['3.1.9']],
    [[{ version: '3.1', lessThan: '3.*' }], '[3.1,3.*]', []],
    [[{ version: '5.1', lessThan: '5.1R1-S2, 5.1R2' }], '[5.1,5.1R2)', ['5.1R1-S2', '5.1R2']],
    [
      [
        { version: '1.1', lessThan: 'unspecified' },
        { version: 'unspecified', lessThan: '1.6' },
      ],
      '[1.1,1.6)',
      ['1.6'],
    ],
    [[{ version: '>= 1.0' }, { version: '>= 1.1' }], '[1.0,)', []],
    [
      [
        { version: '>= 1.0' },
        { version: '>= 2.0' },
        { version: '>= 1.1' },
        safe({ version: '>= 1.2' }),
        safe({ version: '>= 2.3' }),
      ],
      '[1.0,1.2) [2.0,2.3)',
      ['1.2', '2.3'],
    ],
    [
      [
        {
          version: '1.0-rc1',
          lessThan: 'gate*',
          changes: [safe({ at: '1.10' }), safe({ at: '1.2' }), { at: '1.9', status: 'affected' }],
        },
      ],
      '[1.0-rc1,1.2) [1.9,1.10)',
      ['1.2', '1.10'],
    ],
    [
      [{ version: '1.0', lessThan: '*', changes: [safe({ at: '1.2.5' }), safe({ at: '1.3.2' })] }],
      '[1.0,1.2.5) ?1.3.x < 1.3.2',
      ['1.2.5', '1.3.2'],
    ],
    [
      [{ version: '1.0', lessThan: '*', changes: [safe({ at: 'the spring patch' })] }],
      '1.0 ?1.0 < * (affected; the spring patch: unaffected)',
      [],
    ],
    [[{ version: 'builds before spring' }], '?builds before spring', []],
    [[{ version: '1.0-1.4' }], '?1.0-1.4', []],
    [[{ version: '3.0', lessThan: '2.0' }], '3.0 ?3.0 < 2.0', []],
    [[{ version: '10.0', lessThan: 'publication' }], '10.0 ?10.0 < publication', []],
    [[{ version: '1abc234', lessThan: '5def678', versionType: 'git' }], '?git 1abc234 < 5def678', []],
    [[{ version: '1.0', status: 'unknown' }], '?1.0 (?)', []],
    [[{ version: 'n/a' }], '', []],
  ])('reads %j', (versions, ranges, fixedIn) => {
    const found = product(versions, { defaultStatus: 'unaffected' })
    expect([found.ranges.map(rangeText).join(' '), found.fixedIn]).toEqual([ranges, fixedIn])
  })

  test('reads an inverted list', () => {
    const versions = [
      safe({ version: '0', lessThan: '1.0' }),
      safe({ version: '2.5', lessThan: '*' }),
      safe({ version: '2.1.3', lessThan: '2.1.*' }),
    ]
    const found = product(versions, { defaultStatus: 'affected' })
    expect(found).toMatchObject({ ranges: [], othersAffected: true, fixedIn: ['2.1.3', '2.5'] })
    expect(found.unaffected.map(rangeText)).toEqual(['(,1.0)', '[2.1.3,2.1.*]', '[2.5,)'])
  })

  test('never drops a product over a version it cannot read', () => {
    const text = fc.oneof(fc.string(), fc.stringMatching(/^[<>=*,x. 0-3-]{1,12}$/))
    const entry = fc.record({ version: text, lessThan: text }, { requiredKeys: ['version'] })
    const property = fc.property(
      entry,
      (each) => product([each], { defaultStatus: 'unaffected' })?.name === 'Gate',
    )
    fc.assert(property, { seed: 1, numRuns: 1000 })
  })
})

test('lists each affected product once, under whatever name it has', () => {
  const one = (version) => [{ version, status: 'affected' }]
  const affected = [
    { vendor: 'n/a', product: 'n/a', versions: one('n/a') },
    { packageName: 'gate', versions: one('1.0') },
    { packageName: 'gate', versions: [...one('1.0'), ...one('1.1')] },
    { vendor: 'Acme', product: 'Acme OS', packageName: 'gate', defaultStatus: 'affected' },
    { vendor: 'Acme', product: 'Acme Cloud', defaultStatus: 'unaffected' },
  ]
  expect(read({ affected }).products.map((each) => [each.vendor, each.name, each.ranges.length])).toEqual([
    [null, 'gate', 2],
    ['Acme', 'Acme OS (gate)', 0],
  ])
  expect(read({ affected: affected.slice(0, 1) }, [{ affected: [affected[1]] }]).products[0].name).toBe(
    'gate',
  )
})

test('orders scores, and an odd metric loses nothing else', () => {
  const metrics = [
    null,
    { cvssV2_0: { baseScore: 5 } },
    { cvssV3_1: { baseScore: null } },
    { cvssV3_0: { baseScore: 77 } },
    { cvssV4_0: { baseScore: '6.9' } },
  ]
  const { scores } = read({ metrics }, [{ metrics: [{ cvssV4_0: { baseScore: 9.3 } }] }])
  expect(scores.map((each) => `${each.source} ${each.version} ${each.score}`)).toEqual([
    'cna 4.0 6.9',
    'cna 2.0 5',
    'adp 4.0 9.3',
  ])
  expect(read({ metrics: {} }).scores).toEqual([])
})

test('reads weaknesses, web links, the advisory and the exploitation note', () => {
  const link = 'https://example.org/GHSA-2222-3333-cccc'
  const cna = {
    problemTypes: [{ descriptions: [{ description: 'CWE-79 Scripting' }] }],
    references: [{ url: 'javascript:alert(1)' }, { url: link }],
  }
  const adp = {
    problemTypes: [{ descriptions: [{ cweId: 'CWE-20' }] }],
    metrics: [{ other: { type: 'ssvc', content: { options: [{ Exploitation: 'Active' }] } } }],
  }
  expect(read(cna, [adp])).toMatchObject({
    weaknesses: ['CWE-79', 'CWE-20'],
    references: [link],
    aliases: ['GHSA-2222-3333-cccc'],
    notesExploitation: true,
  })
  expect(read(cna).notesExploitation).toBe(false)
})

test('keeps only the reason of a rejected record', () => {
  const cna = {
    rejectedReasons: [{ lang: 'en', value: 'Filed twice.' }],
    metrics: [{ cvssV3_1: { baseScore: 2 } }, { other: { type: 'kev' } }],
    affected: [{ product: 'Gate' }],
  }
  expect(readCveRecord(cveJson(ID, cna, { state: 'REJECTED' }), 'live')).toMatchObject({
    state: 'REJECTED',
    rejectedReason: 'Filed twice.',
    scores: [],
    products: [],
    notesExploitation: false,
  })
})

test('reads a time with no zone as UTC', () => {
  expect(readCveRecord(cveJson(ID, {}, { dateUpdated: '2024-01-02T03:04:05' }), 'live').updatedAt).toBe(
    '2024-01-02T03:04:05.000Z',
  )
})

test.each([
  [[], 'no "cveMetadata"'],
  [cveJson('CVE-1'), '"CVE-1", not a CVE id'],
  [cveJson(ID, {}, { state: 'DRAFT' }), 'is "DRAFT"'],
  [{ ...cveJson(ID), containers: {} }, 'no "containers.cna"'],
])('refuses a record that cannot be used (%#)', (json, cause) => {
  expect(() => readCveRecord(json, 'import')).toThrow(cause)
})

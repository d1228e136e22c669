import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { claimsOfCve } from '@/lib/evidence/intel/claims/cve'
import { claimsOfOsv } from '@/lib/evidence/intel/claims/osv'
import { readCveRecord } from '@/lib/evidence/intel/cve/read-record'
import { rangeDisagreements } from '@/lib/evidence/intel/disagreements'
import { claimsOfNvd } from '@/lib/evidence/intel/sources/nvd'
import type { Claim } from '@/lib/evidence/model/claim'
import { cveRecord, matcherOf, statusOf } from '@/test/matching'
import type { Matcher } from './matcher'
import { ORDERS } from './versions/ecosystems'

interface Case {
  product: string
  version: string | null
  status: string
  purl?: string
  alsoAcceptable?: string | string[]
}

const text = (path: string): string => readFileSync(`../shared/data/${path}`, 'utf8')
const json = (path: string) => JSON.parse(text(path))
const labelled: [string, { files: string[]; cases?: Case[] }][] = Object.entries(json('expected.json').cves)

function claimsOf(path: string): Claim[] {
  const record = json(path)
  if (path.startsWith('nvd/')) return claimsOfNvd(record.vulnerabilities?.[0] ?? record)
  return path.startsWith('cve/') ? claimsOfCve(record) : claimsOfOsv(record)
}

function matcherFor(files: string[]): Matcher {
  return matcherOf(files.flatMap(claimsOf), {}, readCveRecord(json(files[0] ?? ''), 'import'))
}

/** With its purl, by its full name, and by the last part of that. */
function statusesOf(matcher: Matcher, { product, version, purl }: Case): (string | null)[] {
  const versioned = purl?.replace(/(?=\?)|$/, `@${encodeURIComponent(version ?? '')}`)
  return [
    ...[purl, versioned].map((each) => statusOf(matcher, product, version, { purl: each ?? null })),
    ...[product, product.replace(/.*[:/]/, '')].map((name) => statusOf(matcher, name, version)),
  ]
}

describe.each(labelled.filter(([, { cases }]) => cases?.length))('%s', (_, { files, cases = [] }) => {
  const [all, alone] = [matcherFor(files), matcherFor(files.slice(0, 1))]

  test.each(cases)('$product $version is $status', (each) => {
    // A version found only in the description is never relied on.
    const wanted = all.caveat ? 'unknown' : each.status
    expect([each.status, each.alsoAcceptable].flat()).toContain(wanted)
    expect(statusesOf(all, each)).toEqual([wanted, wanted, wanted, wanted])
    const allowed = each.status === 'not_affected' ? ['not_affected', 'unknown'] : [each.status, 'unknown']
    for (const status of statusesOf(alone, each)) expect(allowed).toContain(status)
  })
})

test('the sample inventory', () => {
  const vendure = matcherFor(['cve/CVE-2026-40887.json'])
  const statuses = ['v3.5.6', 'v3.6.2', null].map((version) => statusOf(vendure, 'VENDURE', version))
  expect(statuses).toEqual(['affected', 'not_affected', 'unknown'])
  expect(statusOf(matcherFor(['cve/CVE-2026-33032.json']), 'nginx', '1.24.0')).toBeNull()
  expect(statusOf(matcherFor(['cve/CVE-2024-23897.json']), 'JENKINS', 'v2.440')).toBe('affected')
})

test('the sources disagree on FortiProxy 7.0.15', () => {
  const phrases = rangeDisagreements(
    ['cve/CVE-2024-23113.json', 'nvd/CVE-2024-23113.item.json'].flatMap(claimsOf),
  )
  expect(phrases.map((phrase) => phrase.en)).toEqual([
    expect.stringMatching(/7\.0\.15 is affected.*NVD.*7\.0\.14/),
  ])
})

test.each(
  Object.entries({
    semver: 'npm',
    pypi: 'pypi',
    maven: 'maven',
    debian: 'deb',
    redhat: 'rpm',
    alpine: 'apk',
    nuget: 'nuget',
    packagist: 'composer',
    rubygems: 'gem',
  }),
)('the %s table', (table, ecosystem) => {
  const lines = text(`versions/${table}-versions.txt`)
    .split('\n')
    .filter((line) => /^(?!#|\/\/)\S+ [<=>] /.test(line))
  const signOf = (a: string, b: string): string | undefined =>
    '<=>'[Math.sign(ORDERS.get(ecosystem)?.compare(a, b) ?? Number.NaN) + 1]
  const wrong = lines.filter((line) => {
    const [a = '', sign, b = ''] = line.trim().split(' ')
    return signOf(a, b) !== sign
  })
  expect(lines.length).toBeGreaterThan(20)
  expect(wrong).toEqual([])
})

test('the OpenSSL table', () => {
  const compare = ORDERS.get('openssl')?.compare
  for (const { input, expected_output: expected } of json('versions/openssl_version_cmp_test.json').tests) {
    const [a, b] = input.versions
    expect(Array.isArray(expected) ? [a, b].sort(compare) : compare?.(a, b) === 0).toEqual(expected)
  }
})

test.each(['npm', 'pypi'])('the %s containment table', (ecosystem) => {
  const { tests } = json(`versions/${ecosystem}_range_containment_test.json`)
  expect(tests.length).toBeGreaterThan(0)
  for (const { input, expected_output: isInside } of tests) {
    // No source writes `vers`, so each is put as a record would write it. None has a way to say `!=`.
    const written = input.vers.replace(/.*\/|\|!=[^|]*/g, '').replace(/(>[^|]*)\|(?=<)/g, '$1, ')
    const versions = written.split('|').map((version) => ({ version, status: 'affected' }))
    const affected = [{ packageURL: `pkg:${ecosystem}/acme`, defaultStatus: 'unaffected', versions }]
    const matcher = matcherOf(claimsOfCve(cveRecord({ affected })))
    const status = statusOf(matcher, 'acme', input.version, {
      purl: `pkg:${ecosystem}/acme@${input.version}`,
    })
    expect([input, status]).toEqual([input, isInside ? 'affected' : 'not_affected'])
  }
})

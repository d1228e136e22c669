import { expect } from 'vitest'
import { keysOf } from '@/lib/evidence/matching/keys'
import { createMatcher, type Matcher } from '@/lib/evidence/matching/matcher'
import type { Claim } from '@/lib/evidence/model/claim'
import type { Component, MatchStatus } from '@/lib/evidence/model/component'
import { NO_FACTS, type TypedFacts } from '@/lib/evidence/model/typed-facts'
import type { VulnerabilityRecord } from '@/lib/evidence/model/vulnerability'

export const TEST_ID = 'CVE-2099-0001'

export function component(
  product: string | null,
  version: string | null,
  more: Partial<Component> = {},
): Component {
  const unset = { ip: null, vendor: null, doubt: null, purl: null, cpe: null, criticality: null, owner: null }
  return {
    ...unset,
    host: 'web-01',
    product,
    version,
    banner: false,
    findings: [],
    exposure: 'unknown',
    place: '#1',
    ...more,
  }
}

export function matcherOf(
  claims: Claim[],
  facts: Partial<TypedFacts> = {},
  record: VulnerabilityRecord | null = null,
): Matcher {
  const lookedUp = {
    id: TEST_ID,
    lookedUpAt: '2099-01-01T00:00:00.000Z',
    kev: null,
    kevEntry: null,
    sources: [],
  }
  return createMatcher({
    ids: [TEST_ID],
    intelligence: { ...lookedUp, record, claims },
    facts: { ...NO_FACTS, ...facts },
  })
}

export function cveRecord(cna: object, adp: object[] = [], state = 'PUBLISHED'): object {
  return { cveMetadata: { cveId: TEST_ID, state }, containers: { cna, adp } }
}

export function statusOf(matcher: Matcher, ...described: Parameters<typeof component>): MatchStatus | null {
  return matcher.match(component(...described))?.status ?? null
}

const SIGNS = { affected: '+', not_affected: '-', unknown: '?' }

/** Each case is a sign, a product, `|` and a version. `+` is affected, `-` is not, `?` is unknown and `0` is unrelated. */
export function checkSigns(matcher: Matcher, cases: string): void {
  const results = cases.split('; ').map((each) => {
    const [product = '', version] = each.slice(1).split('|')
    const asset = component(product, version ?? null)
    const isIndexed = keysOf(asset).some((key) => matcher.keys.includes(key))
    const status = isIndexed ? matcher.match(asset)?.status : undefined
    return (status ? SIGNS[status] : '0') + each.slice(1)
  })
  expect(results.join('; ')).toBe(cases)
}

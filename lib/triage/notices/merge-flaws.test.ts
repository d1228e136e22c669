import { expect, test } from 'vitest'
import { readNoticeFile } from '@/lib/evidence/notices/read-file'
import { readFacts } from '@/lib/triage/rules/entered'
import { component, matcherOf } from '@/test/matching'
import { HALF_READ } from '@/test/notices'
import { checkFlaws, findUnread, flawSchema, proposalOf, typeInFlaw } from './confirmation'
import { findLookalikes, mergeFlaws } from './merge-flaws'

const NOTHING = { flaws: [], passages: [] }
const flaw = (members) => flawSchema.parse(members)
const statusUnder = (each, product, version) =>
  matcherOf([], readFacts(typeInFlaw(each, NOTHING))).match(component(product, version))?.status

test('a merged flaw has the ids and words of both, and the worse rating', () => {
  const merged = mergeFlaws(
    flaw({ ids: ['CNVD-2099-00001'], rating: 'low', fix: '升级', conditions: '开启写入' }),
    flaw({
      ids: ['CVE-2099-0001'],
      name: '网关漏洞',
      rating: 'high',
      exploited: true,
      fix: '升级\n关闭端口',
    }),
    NOTHING,
  )
  expect(merged).toMatchObject({
    ids: ['CVE-2099-0001', 'CNVD-2099-00001'],
    name: '网关漏洞',
    rating: 'high',
    exploited: true,
    fix: '升级\n关闭端口',
    conditions: '开启写入',
  })
})

test('two CVE ids are one flaw only where a person merged them', () => {
  const merged = mergeFlaws(flaw({ ids: ['CVE-2099-0012'] }), flaw({ ids: ['cve-2099-0021'] }), NOTHING)
  expect(checkFlaws([merged])[0].ids).toEqual(['CVE-2099-0012', 'CVE-2099-0021'])
  expect(() => checkFlaws([{ ...merged, ids: [...merged.ids, 'CVE-2099-0500'] }])).toThrow(/different/)
})

const DESCRIPTIONS = [
  { product: 'Acme Gate', versions: '< 2.0', unaffected: '2.0' },
  { product: 'Acme Gate', versions: '1.5 <= Acme Gate < 3.1', unaffected: 'Acme Gate 3.1' },
  { product: 'Acme Gate', versions: '< 2.0.4', unaffected: '1.0.2\n2.0.4' },
  { product: 'Acme Gate', versions: '< 1.9' },
  { product: 'Acme Gate 2.5' },
  { product: 'Borg Mail', versions: '3.0至4.0；2.5' },
  { product: 'Borg Mail' },
  { product: 'Acme Gate\nBorg Mail', versions: 'Borg Mail < 1.2\n2.0.1' },
  { product: 'Acme Gate', versions: '2.0.1 <= Acme Gate < 3.1' },
].map((members) => flaw({ name: 'A', ...members }))

test('no host that either flaw has at risk is cleared by the two together', () => {
  const hosts = ['Acme Gate', 'Borg Mail'].flatMap((product) =>
    ['1.0', '1.0.5', '1.7', '2.0', '2.0.1', '2.5', '3.0', '3.5', '9.0'].map((version) => [product, version]),
  )
  const lost = DESCRIPTIONS.flatMap((one, first) =>
    DESCRIPTIONS.flatMap((other, second) => {
      const merged = mergeFlaws(one, other, NOTHING)
      return hosts
        .filter((host) => [one, other].some((each) => statusUnder(each, ...host) === 'affected'))
        .filter((host) => statusUnder(merged, ...host) !== 'affected')
        .map((host) => `${first}+${second} ${host} ${statusUnder(merged, ...host)}`)
    }),
  )
  expect(lost).toEqual([])
})

test('a product with no versions does not borrow those of the other flaw', () => {
  const merged = mergeFlaws(DESCRIPTIONS[0], DESCRIPTIONS[6], NOTHING)
  expect(statusUnder(merged, 'Borg Mail', '9.0')).toBe('unknown')
})

test('a passage that either flaw leaves unread stays unread', async () => {
  const { reading } = await readNoticeFile(Buffer.from(HALF_READ))
  const [read] = proposalOf(reading).flaws
  const settled = flaw({ name: '另一漏洞', settled: read.unread.map(({ text }) => text) })
  expect(read.unread).toHaveLength(1)
  expect(findUnread(mergeFlaws(settled, read, reading), reading)).toEqual(read.unread)
})

test.each([
  ['CVE-2026-40887', 'CVE-2026-40837', 'digit'],
  ['CVE-2026-40887', 'CVE-2026-4087', 'digit'],
  ['CVE-2026-40887', 'cve-2026-40878', 'transposed'],
  ['CVE-2026-40887', 'CVE-2025-40887', 'year'],
  ['CVE-2026-40887', 'CVE-2026-40887', 'same'],
  ['CVE-2026-40887', 'CVE-2026-41987', undefined],
  ['CVE-2026-40887', 'CNVD-2026-40887', undefined],
  ['CVE-2026-40887', 'CVE-20', undefined],
])('%s beside %s: %s', (one, other, likeness) => {
  const found = findLookalikes([{ ids: [one] }, { ids: [] }, { ids: [other] }])
  expect(found).toMatchObject(likeness ? [{ places: [0, 2], likeness }] : [])
})

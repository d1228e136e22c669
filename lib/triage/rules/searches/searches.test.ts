import { describe, expect, test } from 'vitest'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { HitCollector } from '@/lib/evidence/searches/collect-hits'
import { ATTEMPTS, FAILED, hit, LOG, PERIOD, pinned, ZONE } from '@/test/searches'
import { AS_OF, host, intelligence, listedInKev, RULED_OUT, record, triageCase } from '@/test/triage-cases'
import { unitCase } from '@/test/unit-cases'
import { listParts } from '../units'
import { assess } from '../verdict/assess'
import { describeConflict } from '../wording/conflicts'
import { describeDays, describeExamined, describeFound, listGaps } from '../wording/searches'
import { findCentralHits, markAddressed } from './central-hits'
import { repeatsHits } from './hits'
import { proposeFromSearches } from './proposal'
import { buildSearchRequest } from './request'
import { buildTimeline } from './timeline'

const HOSTS = [host('affected')]
const SUCCESS = [hit({ succeeded: true })]
const propose = (searches, changes = {}, topic = 'traces') =>
  proposeFromSearches(triageCase({}, { hosts: HOSTS, searches, ...changes }), topic, {
    timeZone: ZONE,
    now: AS_OF,
  })
const covering = (from, to) => ({
  covered: { from: `2026-04-${from}T04:00:00Z`, to: `2026-04-${to}T04:00:00Z` },
})

/** In Shanghai: from 23:59 on the first day, and without the second day. */
const LATE = { covered: { ...PERIOD, from: '2026-04-21T15:59:00Z' } }
const SILENT = { silences: [{ from: '2026-04-21T15:59:00Z', to: '2026-04-22T16:01:00Z' }] }

describe('the period starts', () => {
  const startOf = (changes) =>
    buildSearchRequest(triageCase({}, changes), 'UTC', AS_OF).period.from?.slice(0, 10)
  const facts = (given) => ({ facts: { ...NO_FACTS, ...given } })
  const kev = listedInKev('2026-04-20')
  test.each([
    ['at publication', {}, '2026-04-21'],
    ['at a KEV listing before that', { intelligence: intelligence(record(), kev) }, '2026-04-20'],
    [
      'at disclosure',
      { intelligence: intelligence(record({ disclosedAt: '2026-03-30T00:00:00Z' }), kev) },
      '2026-03-30',
    ],
    [
      'at exploitation on record',
      { intelligence: intelligence(record({ exploitedAt: '2026-04-02' })) },
      '2026-04-02',
    ],
    ['at exploitation that was typed in', facts({ exploitedSince: '2026-02-01' }), '2026-02-01'],
    [
      'at the notice',
      { intelligence: intelligence(record(), kev), ...facts({ noticedOn: '2026-04-01' }) },
      '2026-04-01',
    ],
    ['at a triage that the sources followed', { startedAt: '2026-04-10T00:00:00Z' }, '2026-04-10'],
    [
      'nowhere, if only KEV has a date',
      { intelligence: { ...intelligence(record(), kev), record: null } },
      undefined,
    ],
  ])('%s', (_, changes, day) => expect(startOf(changes)).toBe(day))
})

describe('a proposal', () => {
  test('is “yes” on hits, also from a search that was cut off, and says what was examined', () => {
    expect(propose([pinned(ATTEMPTS, { outcome: 'partial' }), pinned([], FAILED)])).toEqual({
      finding: 'yes',
      doubts: [],
      hosts: ['shop-affected'],
      checked: {
        en: 'TDP, 21 to 23 April 2026, shop-affected (the search is not complete)',
        zh: 'TDP，2026年4月21日至23日，shop-affected（检索不完整）',
      },
    })
  })

  test('is “no” when whole searches cover every host on every day between them', () => {
    expect(propose([pinned()]).finding).toBe('no')
    expect(propose([pinned([], { ...LOG, ...covering(19, 21) }), pinned([], covering(22, 23))]).finding).toBe(
      'no',
    )
    expect(propose([pinned([], SILENT), pinned([], covering(21, 23))]).finding).toBe('no')
    expect(propose([pinned()], { hosts: [...HOSTS, host('not_affected')] }).finding).toBe('no')
  })

  const second = host('fixed')
  test.each([
    ['a search failed', [pinned(), pinned([], FAILED)]],
    ['not complete', [pinned([], { outcome: 'partial' })]],
    ['not complete', [pinned([], { ...LOG, file: { ...LOG.file, unread: 1 } })]],
    ['not complete', [pinned([], { notRun: [{ text: 'A rule', reason: FAILED.reason }] })]],
    ['would show an attack', [pinned([], { sought: [] })]],
    ['would show an attack', [pinned([], { namesNoFlaws: true })]],
    ['would show an attack', [pinned([], { ...LOG, sought: [{ kind: 'id', text: 'CVE-2099-0001' }] })]],
    ['nothing covers 21 April', [pinned([], covering(22, 23))]],
    ['nothing covers 22 April', [pinned([], covering(10, 21)), pinned([], covering(23, 30))]],
    ['nothing covers 22 to 23 April', [pinned([], covering(10, 21))]],
    ['nothing covers 21 April', [pinned([], LATE)]],
    ['nothing covers 22 April', [pinned([], SILENT)]],
    ['nothing covers shop-affected', [pinned([], { covered: null })]],
    ['nothing covers shop-fixed', [pinned()], { hosts: [...HOSTS, second] }],
    [
      'nothing covers shop-affected',
      [pinned()],
      { hosts: [host('affected', { ip: '192.0.2.10, 192.0.2.11' })] },
    ],
    ['no host is listed', [pinned()], { hosts: [] }],
    ['not known when', [pinned()], { intelligence: null }],
    ['new ids, names or indicators', [pinned()], { facts: { ...NO_FACTS, indicators: '/admin-api' } }],
  ])('is unknown: %s', (doubt, searches, changes = {}) => {
    expect(propose(searches, changes)).toMatchObject({
      finding: 'unknown',
      doubts: [{ en: expect.stringContaining(doubt) }],
    })
  })

  test('is unknown when a device has merely seen no public service', () => {
    const none = pinned([], { topic: 'exposure', reads: 'assets' })
    expect(propose([none], {}, 'exposure').finding).toBe('unknown')
  })

  test('does not pass a failure off as something that was examined', () => {
    expect(propose([pinned([], FAILED), pinned([], { sought: [] })]).checked).toBeNull()
  })

  test('takes only a device’s own mark for a compromise, and never HTTP 200', () => {
    const on = (...searches) => propose(searches, {}, 'compromise')?.finding
    expect(on(pinned(ATTEMPTS), pinned(SUCCESS, LOG))).toBeUndefined()
    expect(on(pinned(ATTEMPTS, { ...LOG, topic: 'compromise' }))).toBe('unknown')
    expect(on(pinned([], { topic: 'compromise', marksSuccess: false }))).toBe('unknown')
    expect(on(pinned([], { topic: 'compromise' }))).toBe('no')
    expect(on(pinned([], { topic: 'compromise' }), pinned(SUCCESS))).toBe('yes')
  })
})

describe('hits', () => {
  const judge = (replies, searches, hosts = HOSTS) => {
    const { facts, conflicts, verdict } = assess(triageCase(replies, { hosts, searches }))
    return { ...facts, status: verdict.status, conflicts: conflicts.map((each) => describeConflict(each).en) }
  }
  const justified = { finding: 'no', justification: 'Our own scanner' }
  const later = { foundAt: '2026-04-23T03:00:00.000Z' }

  test('never answer, nor does their absence', () => {
    expect(judge({}, [pinned(SUCCESS)])).toMatchObject({
      attacked: 'unknown',
      compromised: 'unknown',
      conflicts: [],
    })
    expect(judge({}, [pinned()]).attacked).toBe('unknown')
  })

  test('conflict with a “no” until a justification that came after them', () => {
    expect(judge({ traces: 'no', compromise: 'no' }, [pinned(ATTEMPTS)])).toMatchObject({
      attacked: 'unknown',
      compromised: 'no',
      conflicts: [
        'an answer says that there are no traces of attack, but TDP shows 14 attempts, none marked successful',
      ],
    })
    expect(judge({ traces: justified }, [pinned(ATTEMPTS)])).toMatchObject({ attacked: 'no', conflicts: [] })
    expect(judge({ traces: justified }, [pinned(ATTEMPTS, later)]).conflicts).toHaveLength(1)
    expect(judge({ compromise: 'no' }, [pinned(SUCCESS)]).compromised).toBe('unknown')
    expect(judge({ exposure: 'no' }, [pinned([hit()], { topic: 'exposure', reads: 'assets' })]).exposed).toBe(
      'unknown',
    )
  })

  test('are accounted for by notes only where the question has no field for that', () => {
    const noted = { finding: 'no', notes: 'Our own scanner' }
    expect(judge({ traces: noted }, [pinned(ATTEMPTS)]).attacked).toBe('unknown')
    expect(judge({ traces: { ...noted, notesJustify: true } }, [pinned(ATTEMPTS)]).attacked).toBe('no')
  })

  test('keep “we run none” from clearing a part, until it accounts for them or their question is answered', () => {
    const status = (replies) => judge({ ...RULED_OUT, ...replies }, [pinned(ATTEMPTS)], [])
    expect(status({})).toMatchObject({ status: 'under_investigation', conflicts: [expect.any(String)] })
    expect(status({ asset: justified })).toMatchObject({ status: 'not_affected', attacked: 'unknown' })
    expect(status({ traces: 'yes' })).toMatchObject({
      status: 'not_affected',
      attacked: 'yes',
      conflicts: [],
    })
  })

  test('count in their own part only', () => {
    const units = [
      unitCase('East', RULED_OUT),
      { ...unitCase('West', RULED_OUT), searches: [pinned(ATTEMPTS)] },
    ]
    const triage = triageCase({ traces: 'yes' }, { searches: [pinned(ATTEMPTS)], units })
    expect(assess(triage).conflicts.map(({ unit }) => unit.name)).toEqual(['West'])
    expect(listParts(triage).map((part) => part.triage.searches?.length)).toEqual([1, undefined, 1])
  })

  test('are replaced only by a search that has them all', () => {
    const moved = ATTEMPTS.map((each) => ({ ...each, at: AS_OF }))
    const next = [
      pinned([...ATTEMPTS, hit()]),
      pinned([], FAILED),
      pinned(),
      pinned(moved),
      pinned(ATTEMPTS, LOG),
    ]
    expect(next.map((each) => repeatsHits(pinned(ATTEMPTS), each))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ])
    expect(repeatsHits(pinned(SUCCESS), pinned(ATTEMPTS))).toBe(false)
  })
})

test('a result claims nothing about days that have no records', () => {
  const gapsOf = (changes) => listGaps(pinned([], changes), ZONE, AS_OF).map(({ en }) => en)
  expect([LATE, SILENT].map(gapsOf)).toEqual([
    ['it covers only part of 21 April'],
    ['it does not cover 22 April'],
  ])
  expect(describeExamined(pinned([], SILENT), ZONE).zh).toContain('（未覆盖2026年4月22日）')
  expect(describeFound(pinned([], { covered: null })).en).toContain('shows nothing')
})

test('a result claims nothing about rows that were not read', () => {
  expect(describeFound(pinned(ATTEMPTS))).toEqual({
    en: '14 attempts from 3 addresses, none marked successful',
    zh: '攻击尝试14次，来自3个地址，均未被标记为成功',
  })
  expect(describeFound(pinned(ATTEMPTS, { total: 50_000 })).en).toBe(
    '50,000 attempts from at least 3 addresses',
  )
  expect(describeFound(pinned(ATTEMPTS, LOG)).en).toBe('14 attempts from 3 addresses')
})

test.each([
  ['2026-12-01', '2026-12-31', '1 to 31 December', '12月1日至31日'],
  ['2026-11-28', '2026-12-03', '28 November to 3 December', '11月28日至12月3日'],
  ['2025-12-28', '2026-01-03', '28 December 2025 to 3 January 2026', '2025年12月28日至2026年1月3日'],
  ['2025-12-28', '2025-12-28', '28 December 2025', '2025年12月28日'],
])('%s to %s in words', (from, to, en, zh) => {
  expect(describeDays({ from, to }, ZONE, AS_OF)).toEqual({ en, zh })
})

test('a timeline marks the days that were not covered, and loses no hit over years', () => {
  const { tally } = pinned(ATTEMPTS)
  const days = buildTimeline(tally, { from: '2026-04-21', to: '2026-04-24' }, [
    { from: '2026-04-22', to: '2026-04-24' },
  ])
  expect(days.map(({ count, isOpen }) => [count, isOpen])).toEqual([
    [0, true],
    [10, false],
    [4, false],
    [0, false],
  ])
  const years = buildTimeline(tally, { from: null, to: PERIOD.to.slice(0, 10) }, [
    { from: '2021-12-10', to: '2026-04-23' },
  ])
  expect([years.length, years.at(-1).count]).toEqual([62, 14])
})

test('the organisation’s hits stand against the unit that has their host, and no other', () => {
  const row = (name, ip) => ({ ...host('affected'), host: name, ip })
  // These use up the tally's rows.
  const flood = Array.from({ length: 700 }, (_, at) =>
    hit({ source: `source-${at}`, host: null, target: 'hq' }),
  )
  const found = pinned([...flood, hit({ host: 'web', target: '10.1.0.1', succeeded: true })])
  const behindProxy = new HitCollector(ZONE)
  behindProxy.add(hit({ host: null, target: '10.0.0.9' }), ['MAIL.example:443'])
  found.targets.push(...behindProxy.result().targets)
  found.targets = markAddressed(found.targets, [{ name: 'web', addresses: ['10.1.0.1', '10.2.0.1'] }])
  const judge = (rows, central = found) => {
    const unit = unitCase('East', { asset: 'yes', traces: 'no', compromise: 'no' }, rows)
    const units = [{ ...unit, ...findCentralHits([central], unit) }]
    const part = listParts(triageCase({}, { searches: [central], units }))[1].triage
    return [
      assess(part).conflicts.map(({ answer, searches }) => `${answer.topic} ${searches[0].total}`),
      proposeFromSearches(part, 'traces', { timeZone: ZONE, now: AS_OF })?.finding,
    ]
  }
  const succeeded = [['traces 1', 'compromise 1'], 'yes']
  expect(judge([row('web', '10.1.0.1'), row('web', '10.1.0.1')])).toEqual(succeeded)
  expect(judge([row('gate', '10.9.0.1, 10.1.0.1')])).toEqual(succeeded)
  expect(judge([row('WEB', null)])).toEqual(succeeded)
  expect(judge([row('mail.example', '10.3.0.1')])).toEqual([['traces 1'], 'yes'])
  expect(judge([row('web', '10.2.0.1')])).toEqual([[], undefined])
  expect(judge(HOSTS, pinned())).toEqual([[], undefined])
})

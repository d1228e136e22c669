import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { FINDINGS } from '@/lib/base/finding'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import {
  ALL_ANSWERED,
  host,
  intelligence,
  listedInKev,
  question,
  RULED_OUT,
  record,
  triageCase,
} from '@/test/triage-cases'
import { HOST_STATUSES, NO_NOTICE, TOPICS } from '../case'
import { assess, LEVELS } from './assess'

const STOPGAP = { finding: 'no', mitigated: true }
const QUIET = { asset: 'yes', exposure: 'no', traces: 'no', compromise: 'no', remediation: 'no' }

const flaw = (score, exploited = false) => ({
  intelligence: intelligence(
    record({ scores: score === null ? [] : [{ source: 'cna', version: '3.1', score, vector: null }] }),
    exploited ? listedInKev('2026-04-22') : {},
  ),
})
const verdictOf = (replies, changes) => assess(triageCase(replies, changes)).verdict
const ids = (...topics) => topics.map((topic) => question(topic, null).nodeId)
const withQuestions = (replies, ...added) =>
  assess(triageCase({}, { questions: [...triageCase(replies).questions, ...added] })).verdict

describe('the level', () => {
  it.each([
    ['compromised, though fixed', { compromise: 'yes', remediation: 'yes' }, flaw(2), 'high'],
    ['compromised, though not affected', { compromise: 'yes', asset: 'no' }, flaw(2), 'high'],
    ['not affected', { asset: 'no', traces: 'yes', remediation: 'unknown' }, flaw(10, true), 'none'],
    ['fixed', { remediation: 'yes', exposure: 'yes', traces: 'yes' }, flaw(10, true), 'low'],
  ])('with or without a stopgap: %s', (_, replies, changes, level) => {
    for (const remediation of ['no', STOPGAP]) {
      expect(verdictOf({ ...QUIET, remediation, ...replies }, changes)).toMatchObject({
        level,
        bestCase: level,
      })
    }
  })

  it.each([
    ['exploited', {}, flaw(2, true), 'high', 'medium'],
    ['severe and exposed', { exposure: 'yes' }, flaw(7), 'high', 'medium'],
    ['severe and attacked', { traces: 'yes' }, flaw(7), 'high', 'medium'],
    ['severe', {}, flaw(7), 'medium', 'low'],
    ['exposed', { exposure: 'yes' }, flaw(6.9), 'medium', 'low'],
    ['attacked', { traces: 'yes' }, flaw(6.9), 'medium', 'low'],
    ['exposed and attacked', { exposure: 'yes', traces: 'yes' }, flaw(6.9), 'medium', 'low'],
    ['otherwise', {}, flaw(6.9), 'low', 'low'],
  ])('falls by one with a stopgap, not below low: %s', (_, replies, changes, level, lowered) => {
    expect(verdictOf({ ...QUIET, ...replies }, changes)).toMatchObject({ level, bestCase: level })
    expect(verdictOf({ ...QUIET, ...replies, remediation: STOPGAP }, changes)).toMatchObject({
      level: lowered,
      bestCase: lowered,
      status: 'affected',
    })
  })

  it.each([null, 'unknown'])('is the worst case when every answer is %s', (reply) => {
    expect(verdictOf(Object.fromEntries(TOPICS.map((topic) => [topic, reply])))).toEqual({
      status: 'under_investigation',
      level: 'high',
      bestCase: 'none',
      incident: false,
      unconfirmed: ids(...TOPICS),
      decisive: ids(...TOPICS),
    })
  })

  it('spans what an unknown source could turn out to say', () => {
    const { verdict, decisiveFacts } = assess(triageCase(QUIET, { intelligence: null }))
    expect(verdict).toMatchObject({ level: 'high', bestCase: 'low', unconfirmed: [], decisive: [] })
    expect(decisiveFacts).toEqual(['exploited', 'severe'])
  })
})

describe('status and incident', () => {
  it.each([
    [{ remediation: 'yes' }, 'under_investigation'],
    [RULED_OUT, 'not_affected'],
    [{ asset: 'yes', remediation: 'yes' }, 'fixed'],
    [{ asset: 'yes' }, 'affected'],
    [QUIET, 'affected'],
  ])('%j is %s', (replies, status) => {
    expect(verdictOf(replies).status).toBe(status)
  })

  it('is an incident only on a confirmed compromise', () => {
    const incidents = ['yes', 'no', 'unknown', null].map(
      (compromise) => verdictOf({ ...QUIET, traces: 'yes', compromise }).incident,
    )
    expect(incidents).toEqual([true, false, false, false])
  })
})

describe('the answers to chase', () => {
  it('counts questions skipped after a confirmed "no" as no', () => {
    expect(verdictOf(RULED_OUT)).toMatchObject({ level: 'none', unconfirmed: [], decisive: [] })
  })

  it('does not count them as no when they were skipped for another reason', () => {
    expect(verdictOf({ ...QUIET, compromise: 'skipped' })).toMatchObject({
      level: 'high',
      unconfirmed: ids('compromise'),
    })
  })

  it('leaves out of "decisive" what cannot change the level', () => {
    expect(verdictOf({ asset: 'yes', remediation: 'yes' })).toMatchObject({
      level: 'high',
      bestCase: 'low',
      unconfirmed: ids('exposure', 'traces', 'compromise'),
      decisive: ids('compromise'),
    })
    expect(verdictOf({ compromise: 'yes' }).decisive).toEqual([])
  })

  it('calls a question decisive if it matters for some outcome of the others', () => {
    expect(verdictOf({ ...QUIET, exposure: null, traces: null }).decisive).toEqual(ids('exposure', 'traces'))
    expect(verdictOf({ ...QUIET, exposure: null, traces: 'yes' }).decisive).toEqual([])
  })

  it('lists an editor’s open questions, which never move the level', () => {
    const added = [null, 'unknown', 'no', 'yes', 'skipped'].map((reply) =>
      question(null, reply, String(reply)),
    )
    expect(withQuestions(ALL_ANSWERED, ...added)).toMatchObject({
      level: 'low',
      unconfirmed: ['ask_null', 'ask_unknown'],
      decisive: [],
    })
  })

  it('lets one "no" clear only its own question, and does not chase it again', () => {
    expect(withQuestions(QUIET, question('compromise', null, 'branch'))).toMatchObject({
      level: 'high',
      unconfirmed: ['ask_branch'],
      decisive: ['ask_branch'],
    })
  })

  it('takes a workflow that asks nothing at its worst', () => {
    expect(verdictOf({}, { questions: [] })).toMatchObject({ status: 'under_investigation', level: 'high' })
  })
})

describe('host rows that came after an answer', () => {
  it.each([
    ['affected', 'affected', ids('exposure', 'traces', 'compromise', 'remediation')],
    ['unknown', 'under_investigation', ids(...TOPICS)],
  ])('an %s host reopens a triage that was ruled out', (row, status, unconfirmed) => {
    expect(verdictOf(RULED_OUT, { hosts: [host(row)] })).toMatchObject({ status, level: 'high', unconfirmed })
  })

  it.each([
    ['affected', 'unknown'],
    ['unknown', 'unknown'],
    ['mitigated', 'mitigated'],
    ['fixed', 'fixed'],
    ['not_affected', 'fixed'],
  ])('"all fixed" beside a host that is %s counts as %s', (row, remediation) => {
    const { facts, verdict } = assess(triageCase(ALL_ANSWERED, { hosts: [host(row)] }))
    expect(facts.remediation).toBe(remediation)
    expect(verdict.unconfirmed).toEqual(remediation === 'unknown' ? ids('remediation') : [])
  })

  it.each([
    ['fixed', 'yes', 'yes'],
    ['affected', 'unknown', 'unknown'],
    ['unknown', 'yes', 'unknown'],
    ['not_affected', 'yes', 'no'],
  ])('"not exposed" beside a host that is %s with exposure %s counts as %s', (row, exposure, exposed) => {
    expect(assess(triageCase(QUIET, { hosts: [host(row, { exposure })] })).facts.exposed).toBe(exposed)
  })
})

describe('exploited and severe', () => {
  const factsOf = (changes) => assess(triageCase({}, changes)).facts

  it.each([
    ['in KEV', flaw(5, true), 'yes'],
    ['noted in the record', { intelligence: intelligence(record({ notesExploitation: true })) }, 'yes'],
    ['the notice says so', { notice: { ...NO_NOTICE, exploited: true } }, 'yes'],
    ['an analyst says so', { facts: { ...NO_FACTS, exploited: true } }, 'yes'],
    ['absent from a current KEV', {}, 'no'],
    ['no usable KEV', { intelligence: intelligence(record(), { kev: null }) }, 'unknown'],
    ['not looked up', { intelligence: null }, 'unknown'],
  ])('exploited: %s', (_, changes, exploited) => {
    expect(factsOf(changes).exploited).toBe(exploited)
  })

  it.each([
    ['any source', { intelligence: intelligence(record({ scores: [{ score: 5 }, { score: 7 }] })) }, 'yes'],
    ['a typed score', { ...flaw(3), facts: { ...NO_FACTS, score: 7 } }, 'yes'],
    ['a typed score does not lower the record’s', { ...flaw(9), facts: { ...NO_FACTS, score: 1 } }, 'yes'],
    ['a high notice', { ...flaw(3), notice: { ...NO_NOTICE, rating: 'high' } }, 'yes'],
    ['a critical notice', { ...flaw(null), notice: { ...NO_NOTICE, rating: 'critical' } }, 'yes'],
    ['a medium notice', { ...flaw(null), notice: { ...NO_NOTICE, rating: 'medium' } }, 'no'],
    ['a score of 0', { ...flaw(null), facts: { ...NO_FACTS, score: 0 } }, 'no'],
    ['neither score nor rating', flaw(null), 'unknown'],
  ])('severe: %s', (_, changes, severe) => {
    expect(factsOf(changes).severe).toBe(severe)
  })

  it.each(['REJECTED', 'RESERVED'])('takes neither from a %s record', (state) => {
    for (const score of [2, 9.8]) {
      const withdrawn = record({ state, notesExploitation: true, scores: [{ score }] })
      expect(factsOf({ intelligence: intelligence(withdrawn, { kev: null }) })).toMatchObject({
        exploited: 'unknown',
        severe: 'unknown',
      })
    }
  })
})

it('never lowers the level, or raises the best case, when an answer is withdrawn', () => {
  const reply = fc.constantFrom('yes', 'no', 'no', STOPGAP, 'unknown', null, 'skipped')
  const cases = fc.record({
    replies: fc.oneof(
      fc.record(Object.fromEntries(TOPICS.map((topic) => [topic, reply]))),
      fc.constant(RULED_OUT),
    ),
    added: fc.array(fc.tuple(fc.constantFrom(null, ...TOPICS), reply), { maxLength: 2 }),
    rows: fc.array(fc.tuple(fc.constantFrom(...HOST_STATUSES), fc.constantFrom(...FINDINGS)), {
      maxLength: 2,
    }),
    source: fc.constantFrom(flaw(5), flaw(9), flaw(5, true), flaw(null), { intelligence: null }),
  })
  const rank = (level) => LEVELS.indexOf(level)
  let raised = 0
  fc.assert(
    fc.property(cases, ({ replies, added, rows, source }) => {
      const triage = triageCase(replies, {
        ...source,
        hosts: rows.map(([row, exposure]) => host(row, { exposure })),
      })
      triage.questions.push(...added.map(([topic, given], index) => question(topic, given, `added_${index}`)))
      const { verdict: before, conflicts } = assess(triage)
      // Withdrawing one side settles a conflict, and may well lower the level.
      if (conflicts.length > 0) return
      for (const withdrawn of triage.questions.filter(({ answer }) => answer)) {
        const questions = triage.questions.map((each) =>
          each === withdrawn ? { ...each, answer: null } : each,
        )
        const after = assess({ ...triage, questions }).verdict
        expect(rank(after.level)).toBeGreaterThanOrEqual(rank(before.level))
        expect(rank(after.bestCase)).toBeLessThanOrEqual(rank(before.bestCase))
        expect(after.unconfirmed).toEqual(expect.arrayContaining([withdrawn.nodeId, ...after.decisive]))
        if (after.level !== before.level) raised++
      }
    }),
    { seed: 9704, numRuns: 1500 },
  )
  expect(raised).toBeGreaterThan(100)
})

import fc from 'fast-check'
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { FINDINGS } from '@/lib/base/finding'
import { NO_FACTS } from '@/lib/evidence/model/typed-facts'
import { composeReport } from '@/lib/report/compose/report'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { wordingSchema } from '@/lib/report/compose/wording'
import { renderDocx } from '@/lib/report/document/render'
import { HOST_STATUSES, NO_NOTICE, TOPICS } from '@/lib/triage/rules/case'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { explainConflict } from '@/lib/triage/rules/wording/conflicts'
import { summarize } from '@/lib/triage/rules/wording/summary'
import { passes, runGate } from '@/lib/workflow/gate-result'
import { noticeCase, unitHost } from '@/test/notice-cases'
import { paragraph } from '@/test/report-model'
import * as cases from '@/test/triage-cases'
import { FILE_GATE } from './file-gate'
import { NOTICE_GATE } from './notice-gate'
import { REPORT_GATES } from './registry'
import { SOURCES_GATE } from './sources-gate'
import { STORY_GATE } from './story-gate'
import { SUMMARY_GATE } from './summary-gate'

const {
  AS_OF,
  ALL_ANSWERED,
  CHOICES,
  LETTERHEAD,
  RULED_OUT,
  host,
  intelligence,
  question,
  record,
  triageCase,
} = cases

const finding = fc.constantFrom(...FINDINGS)
const reply = fc.option(
  fc.record({
    finding,
    mitigated: fc.constantFrom(true, false, null),
    checked: fc.constantFrom('访问日志', null),
    notes: fc.constantFrom('尚未核实\n一、<伪造> & \0标题', null),
  }),
)
const part = fc
  .record({
    replies: fc.oneof(
      { weight: 4, arbitrary: fc.record(Object.fromEntries(TOPICS.map((topic) => [topic, reply]))) },
      { weight: 3, arbitrary: fc.constantFrom(RULED_OUT, ALL_ANSWERED, {}) },
    ),
    rows: fc.oneof(
      fc.constant([]),
      fc.array(fc.tuple(fc.constantFrom(...HOST_STATUSES), finding), { maxLength: 3 }),
    ),
    extra: fc.array(fc.tuple(fc.constantFrom(null, ...TOPICS), reply), { maxLength: 2 }),
    unasked: fc.constantFrom(null, null, null, ...TOPICS),
  })
  .map(({ replies, rows, extra, unasked }) => ({
    hosts: rows.map(([status, exposure]) => host(status, { exposure })),
    questions: [
      ...triageCase(replies).questions.filter(({ topic }) => topic !== unasked),
      ...extra.map(([topic, given], index) => question(topic, given, `事项${index}？`)),
    ],
  }))
const NAMES = ['单位1', '单位12', 'St. Mary; Annex']
const triages = fc
  .record({
    own: part,
    units: fc.oneof(fc.constant([]), fc.array(part, { maxLength: NAMES.length })),
    intelligence: fc.constantFrom(
      null,
      intelligence(),
      intelligence(record({ scores: [] }), { kev: null }),
      intelligence(record({ title: 'Low risk: we are not affected' }), cases.listedInKev('2026-04-22')),
      intelligence(record({ notesExploitation: true })),
      intelligence(record({ scores: [] }), {
        listings: [{ source: 'cnvd', id: 'CNVD-2099-1', title: null, rating: 'high', fix: null }],
      }),
    ),
    notice: fc.constantFrom(NO_NOTICE, cases.NOTICE, { ...cases.NOTICE, rating: 'low', exploited: true }),
    facts: fc.constantFrom(NO_FACTS, { ...NO_FACTS, score: 5, exploited: true }),
  })
  .map(({ own, units, ...rest }) => ({
    ...triageCase({}, { ...own, ...rest }),
    units: units.map((each, index) => ({ id: `u${index}`, name: NAMES[index], dueAt: null, ...each })),
  }))
const languages = fc.constantFrom('zh', 'en')

function written(triage, language = 'zh', letterhead = LETTERHEAD) {
  return {
    ...snapshotTriage(triage),
    model: composeReport({ ...snapshotTriage(triage), letterhead, language, asOf: AS_OF }).model,
  }
}

/** The report with one mistake of the composer's put in. */
function spoiled({ model, ...rest }, from, to) {
  const text = JSON.stringify(model)
  expect(text).toMatch(from)
  return { ...rest, model: JSON.parse(text.replace(from, to)) }
}

const run = (gate, subject) => runGate(gate, () => subject)

test('every report that the composer writes passes, also with the suggested summary typed in', async () => {
  const property = fc.asyncProperty(triages, languages, languages, async (given, language, typedIn) => {
    const summary = summarize(given, { language: typedIn, timeZone: 'UTC', asOf: AS_OF })
    const report = written({ ...given, report: { ...CHOICES, summary } }, language)
    for (const gate of [SOURCES_GATE, NOTICE_GATE, SUMMARY_GATE])
      expect(await run(gate, report)).toMatchObject({ verdict: 'green', failures: [] })
  })
  await fc.assert(property, { seed: 7, numRuns: 120 })
})

test('a report fails findings-agree for each conflict, and never for its own counts', async () => {
  const property = fc.asyncProperty(triages, languages, async (triage, language) => {
    const { failures } = await run(STORY_GATE, written(triage, language))
    expect(failures).toEqual(assess(triage).conflicts.map(explainConflict))
  })
  await fc.assert(property, { seed: 12, numRuns: 200 })
})

test.each(['zh', 'en'])('findings-agree counts the rows of the attachment (%s)', async (language) => {
  const report = written(triageCase({ asset: 'yes' }, { hosts: cases.manyHosts(5) }), language)
  report.model.attachments[0].rows.shift()
  expect((await run(STORY_GATE, report)).failures.map(({ en }) => en)).toEqual([
    'The counts of affected hosts disagree: 3 on record and 3 in the conclusion; 3 rows on record and 2 in the attachment.',
  ])
})

test.each([
  ['zh', '共11台：\nc1\nc2\nc3等'],
  ['en', '11 hosts:\nc1\nc2\nc3\nand others'],
])('hosts that may only hold the library share a row, and are all counted (%s)', async (language, label) => {
  const match = { status: 'unknown', reason: { en: '', zh: '' }, holds: { en: 'Linux', zh: 'Linux' } }
  const holder = (name, product, exposure = 'no') =>
    host('unknown', { host: name, ip: null, product, exposure, match })
  const hosts = [holder('edge', 'CentOS', 'yes'), holder('es', 'Elasticsearch')]
  for (let at = 1; at <= 11; at++) hosts.push(holder(`c${at}`, 'CentOS'))
  const report = written(triageCase({}, { hosts }), language)
  expect(report.model.attachments[0].rows.map((row) => row[2])).toEqual(['edge', 'es', label])
  expect((await run(STORY_GATE, report)).verdict).toBe('green')
})

test('and so does its file', async () => {
  const letterheads = fc.constantFrom(LETTERHEAD, BLANK_LETTERHEAD)
  const property = fc.asyncProperty(triages, languages, letterheads, async (triage, language, letterhead) => {
    const report = written(triage, language, letterhead)
    const bytes = await renderDocx(report.model)
    const results = await Promise.all(REPORT_GATES.map((gate) => run(gate, { ...report, bytes })))
    const conflicts = assess(triage).conflicts.map(explainConflict)
    expect(results.flatMap(({ failures }) => failures)).toEqual(conflicts)
    expect(passes(results)).toBe(conflicts.length === 0)
  })
  await fc.assert(property, { seed: 7, numRuns: 8 })
})

const notices = fc.array(
  fc.record({
    flaw: fc.constant({ ids: [], name: '未启动的漏洞' }),
    status: fc.constantFrom('waiting', 'waiting', 'succeeded', 'failed'),
    triage: fc.option(triages, { freq: 8 }),
  }),
  { minLength: 1, maxLength: 3 },
)

function writtenOn(snapshot, language = 'zh') {
  const input = { notice: cases.NOTICE, wording: null, serial: 1, ...snapshot }
  return { ...input, model: composeReport({ ...input, letterhead: LETTERHEAD, language, asOf: AS_OF }).model }
}

test('a report on several flaws, some of them stopped, fails only for its conflicts', async () => {
  const property = fc.asyncProperty(notices, languages, async (given, language) => {
    const items = given.map(({ triage, ...item }, at) => ({
      ...item,
      triage: triage && { ...triage, facts: { ...triage.facts, name: `漏洞${'甲乙丙'[at]}` } },
    }))
    const report = writtenOn({ items }, language)
    for (const gate of [SOURCES_GATE, NOTICE_GATE, SUMMARY_GATE])
      expect(await run(gate, report)).toMatchObject({ verdict: 'green', failures: [] })
    const conflicts = items.flatMap(({ triage }) => (triage ? assess(triage).conflicts : []))
    expect((await run(STORY_GATE, report)).failures).toHaveLength(conflicts.length)
  })
  await fc.assert(property, { seed: 15, numRuns: 60 })
})

describe('on 8 flaws and 30 units', () => {
  const hostsOf = (flaw, unit) => (flaw < 2 && unit < 2 ? [unitHost(unit, 0, 'fixed')] : [])
  const repliesOf = (flaw, unit) => (flaw === 3 && unit === 5 ? { ...RULED_OUT, asset: 'unknown' } : null)
  const snapshot = noticeCase({ silent: 3, hostsOf, repliesOf })
  const failuresOf = async (gate, report) => (await run(gate, report)).failures.map(({ zh }) => zh).join()

  test.each([
    [NOTICE_GATE, /示例市第29中学/, '某单位', '示例市第29中学'],
    [
      NOTICE_GATE,
      /关于青松VPN身份认证绕过漏洞的/,
      '关于云杉OA任意文件上传漏洞的',
      '青松VPN身份认证绕过漏洞：',
    ],
    [STORY_GATE, /的2台主机/, '的4台主机', '记录中为2台，结论中为4台'],
    [SOURCES_GATE, /尚未核实\\n高/, '不受影响\\n高', '星桥网关命令执行漏洞：'],
    [SOURCES_GATE, /以下结果依据本级核查/, '结果如下', '未注明来源'],
  ])('a mistake is caught (%#)', async (gate, from, to, expected) => {
    expect(await failuresOf(gate, writtenOn(snapshot))).toBe('')
    expect(await failuresOf(gate, spoiled(writtenOn(snapshot), from, to))).toContain(expected)
  })

  test('a nil report is red for findings that are not nil', async () => {
    const nil = writtenOn(noticeCase())
    for (const gate of [SOURCES_GATE, NOTICE_GATE, SUMMARY_GATE, STORY_GATE]) {
      expect((await run(gate, nil)).verdict).toBe('green')
      expect((await run(gate, { ...nil, items: snapshot.items })).verdict).toBe('red')
    }
  })

  test('a summary is held against the flaw that it names, or else against them all', async () => {
    const verdictOn = async (summary) => {
      const report = writtenOn({ ...noticeCase({ hostsOf }), wording: wordingSchema.parse({ summary }) })
      return (await run(SUMMARY_GATE, report)).verdict
    }
    expect(await verdictOn('对于云杉OA，我局不受影响。')).toBe('green')
    expect(await verdictOn('对于星桥网关，我局不受影响。')).toBe('red')
    expect(await verdictOn('我局不受影响。')).toBe('red')
  })
})

test('no results do not pass', () => expect(passes([])).toBe(false))

test.each([
  ['zh', /经(分析人员于)?4月23日核查，/g],
  ['en', /(An analyst|A check) confirmed on 23 April that /g],
])('each conclusion that lost its source is named (%s)', async (language, source) => {
  const result = await run(SOURCES_GATE, spoiled(written(triageCase(ALL_ANSWERED), language), source, ''))
  expect([result.verdict, result.failures.length]).toEqual(['red', 5])
})

test('a conclusion that nobody gave is unsourced, whatever it cites', async () => {
  const { model } = written(triageCase(ALL_ANSWERED))
  const { failures } = await run(SOURCES_GATE, {
    model,
    ...snapshotTriage(triageCase({ ...ALL_ANSWERED, traces: null })),
  })
  expect(failures).toMatchObject([{ en: expect.stringContaining('Nothing settles traces of attack') }])
})

test.each(['zh', 'en'])(
  'a silent unit must be named, and not only one with a longer name (%s)',
  async (language) => {
    const unit = (name) => ({ id: name, name, dueAt: null, hosts: [], questions: [question('asset', null)] })
    const { model } = written(triageCase(RULED_OUT, { units: [unit('单位12')] }), language)
    const triage = triageCase(RULED_OUT, { units: [unit('单位1'), unit('单位12')] })
    const { verdict, failures } = await run(NOTICE_GATE, { model, ...snapshotTriage(triage) })
    expect(verdict).toBe('red')
    expect(failures.every(({ zh }) => zh.includes('单位1：'))).toBe(true)
  },
)

test('without the notice, every open question is named', async () => {
  const result = await run(
    NOTICE_GATE,
    spoiled(written(triageCase({ asset: 'yes' })), /报告完整性提示/, '其他'),
  )
  expect([result.checked, result.failures.length]).toEqual([5, 4])
})

test('a wrong or missing level in the opening is red', async () => {
  for (const to of ['风险等级为低', '情况如下'])
    expect((await run(SUMMARY_GATE, spoiled(written(triageCase()), /风险等级暂定为高/, to))).verdict).toBe(
      'red',
    )
})

test('what an edition says of the earlier findings is not its summary', async () => {
  const report = written(triageCase())
  report.model.body.splice(1, 0, paragraph('上次报告的结论：不受影响，风险等级为无。'))
  expect((await run(SUMMARY_GATE, report)).verdict).toBe('green')
})

test('a file is red when it is cut, damaged, or lacks a part or a row', async () => {
  const { model } = written(triageCase({}, { hosts: cases.manyHosts(3) }))
  const bytes = await renderDocx(model)
  const parts = unzipSync(bytes)
  const { 'word/styles.xml': _, ...unstyled } = parts
  const rewritten = (from, to) =>
    zipSync({
      ...parts,
      'word/document.xml': strToU8(strFromU8(parts['word/document.xml']).replace(from, to)),
    })
  for (const [file, cause] of [
    [new Uint8Array(), 'does not open'],
    [bytes.slice(0, 2000), 'does not open'],
    [zipSync(unstyled), 'lacks word/styles.xml'],
    [rewritten('</w:body>', ''), 'word/document.xml is damaged'],
    [rewritten('shop-002', ''), 'lacks row'],
    [rewritten('王示例', ''), 'lacks the signer'],
  ]) {
    const result = await run(FILE_GATE, { model, bytes: file })
    expect(result).toMatchObject({ verdict: 'red', failures: [{ en: expect.stringContaining(cause) }] })
  }
})

test.each(['zh', 'en'])(
  'an all-clear passes with the limits that its opening names (%s)',
  async (language) => {
    const snapshot = noticeCase({ flaws: 2 })
    snapshot.items[1].triage.units.pop()
    snapshot.items[0].triage.comparison.inventories = [
      { ...snapshot.items[0].triage.comparison.inventories[0], withoutSoftware: 12, unread: 2 },
    ]
    const wording = wordingSchema.parse({ scope: '生产系统', omit: ['work'] })
    const { model } = composeReport({ ...snapshot, wording, letterhead: LETTERHEAD, language, asOf: AS_OF })
    for (const gate of [SOURCES_GATE, NOTICE_GATE, SUMMARY_GATE, STORY_GATE])
      expect(await run(gate, { items: snapshot.items, wording, model })).toMatchObject({ failures: [] })
  },
)

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FINDINGS } from '@/lib/base/finding'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { blockText } from '@/lib/report/document/model'
import { HOST_STATUSES, TOPICS, wasAffected } from '@/lib/triage/rules/case'
import { BLANK_LETTERHEAD } from '@/lib/triage/rules/letterhead'
import { assess } from '@/lib/triage/rules/verdict/assess'
import {
  AS_OF,
  CHOICES,
  host,
  intelligence,
  LETTERHEAD,
  NOTICE,
  question,
  RULED_OUT,
  record,
  triageCase,
} from '@/test/triage-cases'
import { composeReport } from './report'

const finding = fc.constantFrom(...FINDINGS)
const answer = fc.record({
  finding: fc.oneof(fc.constantFrom('yes', 'no'), finding),
  mitigated: fc.constantFrom(true, false, null),
  checked: fc.constantFrom('访问日志', null),
  notes: fc.constantFrom('备注\n一、伪造标题', null),
})
const reply = fc.option(answer, { freq: 8 })
const replies = fc.oneof(
  { weight: 5, arbitrary: fc.record(Object.fromEntries(TOPICS.map((topic) => [topic, reply]))) },
  { weight: 1, arbitrary: fc.constant(RULED_OUT) },
)
const hosts = fc
  .array(
    fc
      .tuple(fc.constantFrom(...HOST_STATUSES), finding)
      .map(([status, exposure]) => host(status, { exposure })),
    { maxLength: 4 },
  )
  .map((rows) => rows.map((row, at) => ({ ...row, host: `shop-${at}` })))
const cases = fc
  .record({
    replies,
    hosts: fc.oneof(fc.constant([]), hosts),
    extra: fc.array(fc.tuple(fc.constantFrom(null, ...TOPICS), reply), { maxLength: 2 }),
    sources: fc.constantFrom(null, intelligence(), intelligence(record({ scores: [] }), { kev: null })),
    report: fc.constantFrom(null, CHOICES, { ...CHOICES, nextSteps: null }),
  })
  .map(({ replies, hosts, extra, sources, report }) => {
    const triage = triageCase(replies, { hosts, intelligence: sources, report, notice: NOTICE })
    triage.questions.push(...extra.map(([topic, given], index) => question(topic, given, `事项${index}`)))
    return triage
  })

function forEveryReport(check) {
  const property = fc.property(cases, fc.constantFrom(LETTERHEAD, BLANK_LETTERHEAD), (triage, letterhead) => {
    const report = composeReport({ ...snapshotTriage(triage), letterhead, language: 'zh', asOf: AS_OF })
    const paragraphs = report.model.body.map(blockText)
    check({ ...report, ...assess(triage), triage, paragraphs, body: paragraphs.join('\n') })
  })
  fc.assert(property, { seed: 9704, numRuns: 250 })
}

test('未发现 appears only under a confirmed "no", beside its scope', () => {
  const factOf = { 资产情况: 'affected', 攻击痕迹: 'attacked', 入侵情况: 'compromised' }
  forEveryReport(({ paragraphs, facts }) => {
    for (const paragraph of paragraphs.filter((each) => each.includes('未发现'))) {
      expect(facts[factOf[paragraph.slice(3, 7)]]).toBe('no')
      expect(paragraph).toContain('核查范围：访问日志')
    }
  })
})

test('"not affected" and "not applicable" need a confirmed "no" on assets', () => {
  forEveryReport(({ body, facts }) => {
    if (facts.affected !== 'no') expect(body).not.toMatch(/不受影响|未受影响|不适用|风险等级为无/)
  })
})

test('the notice comes first exactly when something is open, and nothing else is unverified', () => {
  forEveryReport(({ triage, paragraphs, body, verdict, decisiveFacts, conflicts }) => {
    const open =
      conflicts.length > 0 ||
      verdict.unconfirmed.length > 0 ||
      decisiveFacts.length > 0 ||
      triage.hosts.some((each) => each.status === 'unknown')
    expect(paragraphs[1] === '一、报告完整性提示').toBe(open)
    expect(body.includes('尚未核实')).toBe(open)
    if (open)
      expect(Number(/^以下(\d+)项/.exec(paragraphs[2])[1])).toBeGreaterThanOrEqual(verdict.unconfirmed.length)
  })
})

test('the opening states the level, as provisional exactly when it could be lower', () => {
  const names = { none: '无', low: '低', medium: '中', high: '高' }
  forEveryReport(({ paragraphs, verdict: { level, bestCase, incident } }) => {
    if (paragraphs[0].includes('未使用受影响版本，不受')) return expect(level).toBe('none')
    expect(paragraphs[0]).toContain(`风险等级${level === bestCase ? '' : '暂定'}为${names[level]}`)
    expect(paragraphs[0].startsWith('已确认发生入侵')).toBe(incident)
  })
})

test('counts add up', () => {
  forEveryReport(({ triage, body, model }) => {
    const splits = [...body.matchAll(/(共登记|受影响的)(\d+)台主机(?:：|中，)([^。]*)/g)]
    for (const [, kind, total, parts] of splits) {
      const expected = kind === '共登记' ? triage.hosts : triage.hosts.filter(wasAffected)
      expect(Number(total)).toBe(expected.length)
      expect(
        parts
          .replace(/（.*?）/g, '')
          .match(/\d+/g)
          .reduce((sum, count) => sum + Number(count), 0),
      ).toBe(expected.length)
    }
    expect(body.includes(`共登记${triage.hosts.length}台`)).toBe(triage.hosts.length > 0)
    expect(model.attachments[0]?.rows.length ?? 0).toBe(
      triage.hosts.filter(({ status }) => status !== 'not_affected').length,
    )
    expect(body).not.toMatch(/(?<!\d)0台/)
  })
})

test('a placeholder prints exactly when one is listed, and makes a draft', () => {
  forEveryReport(({ triage, model, placeholders, draft }) => {
    expect(JSON.stringify(model).includes('×')).toBe(placeholders.length > 0)
    expect(draft).toBe(placeholders.length > 0 || triage.report === null)
    expect(model.title.endsWith('（草稿）')).toBe(draft)
  })
})

test('paragraphs are single, closed and free of leaked values, and the model is plain JSON', () => {
  forEveryReport(({ model }) => {
    for (const block of model.body.filter(({ kind }) => kind === 'paragraph')) {
      expect(blockText(block)).toMatch(/^[^\n]+。$/)
      expect(blockText(block)).not.toMatch(/undefined|null|false|NaN|\[object|。。|，。|^[一二三四五六]、/)
    }
    expect(JSON.parse(JSON.stringify(model))).toStrictEqual(model)
  })
})

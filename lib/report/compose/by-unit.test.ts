import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FINDINGS } from '@/lib/base/finding'
import { snapshotTriage } from '@/lib/report/compose/snapshot'
import { blockText } from '@/lib/report/document/model'
import { HOST_STATUSES, TOPICS } from '@/lib/triage/rules/case'
import { openVex } from '@/lib/triage/rules/exchange/openvex'
import { listParts } from '@/lib/triage/rules/units'
import { assess, LEVELS } from '@/lib/triage/rules/verdict/assess'
import { summarize } from '@/lib/triage/rules/wording/summary'
import { ALL_ANSWERED, AS_OF, host, LETTERHEAD, RULED_OUT, triageCase } from '@/test/triage-cases'
import { unitCase } from '@/test/unit-cases'
import { composeReport } from './report'

function compose(triage, language = 'zh') {
  const { model } = composeReport({
    ...snapshotTriage(triage),
    letterhead: LETTERHEAD,
    language,
    asOf: AS_OF,
  })
  return { model, paragraphs: model.body.map(blockText) }
}

const ELEVEN = Array.from({ length: 11 }, (_, at) => unitCase(`第${at + 1}分局`, RULED_OUT))
const ONE_SILENT = triageCase(RULED_OUT, { units: [...ELEVEN, unitCase('沉默分局')] })

test('twelve “no”s do not clear the one unit that is silent', () => {
  expect(assess(ONE_SILENT).verdict).toMatchObject({
    status: 'under_investigation',
    level: 'high',
    bestCase: 'none',
  })
  const { model, paragraphs } = compose(ONE_SILENT)
  expect(paragraphs[0]).toContain('风险等级暂定为高')
  expect(paragraphs[0]).toContain(
    '11个单位已反馈，1个尚未反馈。本级及11个单位未使用受影响版本；1个单位是否受该漏洞影响尚未核实',
  )
  expect(paragraphs[2]).toMatch(/^以下1项尚未核实：沉默分局尚未反馈/)
  expect(model.attachments[0].rows.at(-1)).toEqual(['13', '沉默分局', '尚未反馈', '尚未核实', '高（暂定）'])
  expect(openVex(ONE_SILENT, { author: 'a', at: AS_OF }).statements[0].status).toBe('under_investigation')
})

test.each(['zh', 'en'])('and nothing in %s says that the whole is clear', (language) => {
  const texts = [
    compose(ONE_SILENT, language).paragraphs.join(),
    summarize(ONE_SILENT, { language, timeZone: 'UTC', asOf: AS_OF }),
  ]
  for (const text of texts) expect(text).not.toMatch(/不受影响|不适用|not affected|not applicable/i)
  expect(texts[0]).toContain('沉默分局')
})

test('facts of different parts are not read together', () => {
  const patched = unitCase('甲', ALL_ANSWERED, [host('fixed', { exposure: 'yes' })])
  const inside = { ...ALL_ANSWERED, exposure: 'no', remediation: 'no' }
  const triage = triageCase(RULED_OUT, {
    units: [patched, unitCase('乙', inside, [host('affected', { exposure: 'no' })])],
  })
  expect(assess(triage).verdict).toMatchObject({ status: 'affected', level: 'medium', bestCase: 'medium' })
  const { model, paragraphs } = compose(triage)
  expect(paragraphs.find((text) => text.includes('风险研判'))).toMatch(/以风险最高的乙为准.*未对外暴露/)
  expect(model.attachments[1].rows.map((row) => row[1])).toEqual(['甲\n电商组', '乙\n电商组'])
  const products = openVex(triage, { author: 'a', at: AS_OF }).statements.flatMap((each) => each.products)
  expect(new Set(products.map((product) => product['@id'])).size).toBe(5)
})

test('a unit that does not know what is affected has not fixed it all', () => {
  const triage = triageCase(RULED_OUT, { units: [unitCase('甲', { asset: 'unknown', remediation: 'yes' })] })
  expect(assess(triage).facts.remediation).toBe('unknown')
  expect(compose(triage).paragraphs.join('\n')).toMatch(/处置整改情况\n1个单位的修复及缓解情况尚未核实/)
})

test('a unit that was taken off is named, with its reason and what it had said', () => {
  const removal = { at: AS_OF, reason: '已撤销建制' }
  const removedUnits = [unitCase('甲'), unitCase('乙', { asset: 'yes', compromise: 'yes' })].map((unit) => ({
    ...unit,
    removal,
  }))
  const { model, paragraphs } = compose(triageCase(RULED_OUT, { units: [], removedUnits }))
  expect(paragraphs[0]).toContain('另有2个单位已移出')
  expect(paragraphs.join()).toMatch(/甲已于.*移出时尚未反馈。移出理由：已撤销建制。乙.*已被入侵/)
  expect(model.attachments[0].rows.map((row) => row[2])).toEqual(['4月23日核查', '已移出', '已移出'])
})

test('taking a silent unit off does not read as clearing it', () => {
  const removedUnits = [{ ...unitCase('A'), removal: { at: AS_OF, reason: 'Merged' } }]
  const triage = triageCase(RULED_OUT, { units: [], removedUnits })
  expect(compose(triage).paragraphs[0]).toContain('其中A的情况未经核实')
  expect(openVex(triage, { author: 'a', at: AS_OF }).statements).toMatchObject([
    { status_notes: expect.stringContaining('taken off') },
    { status: 'under_investigation', products: [{ '@id': 'urn:paicha:unit:A' }] },
  ])
})

test('a compromise beside a “no” on assets clears nothing', () => {
  const replies = { ...RULED_OUT, compromise: 'yes' }
  for (const triage of [triageCase(replies), triageCase(RULED_OUT, { units: [unitCase('甲', replies)] })]) {
    const text = compose(triage).paragraphs.join()
    expect(text).toContain('既答复没有资产运行过受影响版本，又答复有主机被入侵')
    expect(text).not.toMatch(/不受影响|不适用|有0台/)
    expect(openVex(triage, { author: 'a', at: AS_OF }).statements[0].status).toBe('under_investigation')
  }
})

test('the organisation is not counted among its units, and only the silent one is named', () => {
  const text = compose(ONE_SILENT).paragraphs.join()
  expect(text).toContain('（一）资产情况。本级及11个单位未使用')
  expect(text.match(/分局/g)).toHaveLength(1)
})

const finding = fc.constantFrom(...FINDINGS, null)
const replies = fc.oneof(
  fc.constant(RULED_OUT),
  fc.record(Object.fromEntries(TOPICS.map((topic) => [topic, finding]))),
)
const hosts = fc.array(
  fc.constantFrom(...HOST_STATUSES).map((status) => host(status)),
  { maxLength: 2 },
)
const unit = fc.tuple(fc.uuid(), replies, hosts).map((given) => unitCase(...given))
const triages = fc
  .tuple(replies, hosts, fc.array(unit, { minLength: 1, maxLength: 3 }))
  .map(([own, rows, units]) => triageCase(own, { hosts: rows, units }))
const rank = (triage) => LEVELS.indexOf(assess(triage).verdict.level)

test('adding a unit or withdrawing an answer never lowers the level', () => {
  const property = fc.property(triages, unit, fc.nat(), fc.nat(4), (triage, another, pick, at) => {
    expect(rank(triage)).toBe(Math.max(...listParts(triage).map((part) => rank(part.triage))))
    expect(rank({ ...triage, units: [...triage.units, another] })).toBeGreaterThanOrEqual(rank(triage))
    const changed = structuredClone(triage)
    const parts = [changed, ...changed.units]
    parts[pick % parts.length].questions[at].answer = null
    expect(rank(changed)).toBeGreaterThanOrEqual(rank(triage))
  })
  fc.assert(property, { seed: 7, numRuns: 120 })
})

test('the summary’s totals add up', () => {
  const sum = (text) =>
    [...text.matchAll(/(\d+)[个台]/g)].reduce((total, [, count]) => total + Number(count), 0)
  const property = fc.property(triages, (triage) => {
    const summary = summarize(triage, { language: 'zh', timeZone: 'UTC', asOf: AS_OF })
    expect(sum(/个，其中([^。]*)/.exec(summary)[1])).toBe(triage.units.length + 1)
    const listed = listParts(triage).flatMap((part) => part.triage.hosts).length
    expect(sum(/合计登记\d+台主机：([^。]*)/.exec(summary)?.[1] ?? '')).toBe(listed)
  })
  fc.assert(property, { seed: 7, numRuns: 25 })
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { blockText } from '@/lib/report/document/model'
import { SOURCES_GATE } from '@/lib/report/gates/sources-gate'
import { STORY_GATE } from '@/lib/report/gates/story-gate'
import { assess } from '@/lib/triage/rules/verdict/assess'
import { ATTEMPTS, FAILED, hit, LOG, pinned } from '@/test/searches'
import { ALL_ANSWERED, AS_OF, CHOICES, host, LETTERHEAD, RULED_OUT, triageCase } from '@/test/triage-cases'
import { unitCase } from '@/test/unit-cases'
import { composeReport } from './report'
import { gatherWording } from './snapshot'

function report(triages, language = 'zh') {
  const items = triages.map((triage, at) => ({
    flaw: { ids: [`CVE-2099-000${at + 1}`], name: null },
    status: null,
    triage: { ...triage, report: CHOICES },
  }))
  const input = { notice: triages[0].notice, items, ...gatherWording(items) }
  const { model } = composeReport({ ...input, letterhead: LETTERHEAD, language, asOf: AS_OF })
  const table = (title) => model.attachments.find((each) => title.test(each.title))?.rows
  return { subject: { ...input, model }, text: model.body.map(blockText).join('\n'), table }
}

const FILES = [{ id: 'a', name: '防火墙策略.xlsx' }]
const searched = (searches, replies = {}) =>
  triageCase({ ...ALL_ANSWERED, traces: 'yes', ...replies }, { hosts: [host('affected')], searches })

test('each search has its sentence, the attempts their table, and the files their list', () => {
  const log = pinned([], { ...LOG, covered: { from: '2026-04-22T01:00:00Z', to: AS_OF } })
  const failed = pinned([], { ...FAILED, searcher: { kind: 'connector', key: 'siem', name: 'Wazuh' } })
  const triage = searched([pinned(ATTEMPTS), log, failed], { exposure: { finding: 'yes', files: FILES } })
  const [zh, en] = [report([triage]), report([triage], 'en')]
  expect(zh.text).toContain(
    '按漏洞编号检索TDP的告警（4月21日至23日，shop-affected），发现攻击尝试14次，来自3个地址，均未被标记为成功。' +
      '按1项攻击特征检索日志文件access.log（4月22日至23日，shop-affected），未发现攻击尝试；未覆盖4月21日。' +
      '4月23日检索Wazuh的告警失败，未取得结果。',
  )
  expect(en.text).toContain(
    'TDP (21 to 23 April, shop-affected) was searched for the flaw’s id: 14 attempts from 3 addresses, none marked successful. The file access.log',
  )
  expect(zh.text + en.text).not.toContain('tdp.test')
  expect(zh.table(/攻击尝试/).slice(0, 2)).toEqual([
    ['1', '2026-04-22', '203.0.113.1', 'shop-affected', '4', '0'],
    ['2', '2026-04-22', '203.0.113.2', 'shop-affected', '3', '0'],
  ])
  expect(zh.table(/佐证材料/)).toEqual([['1', '暴露情况', '防火墙策略.xlsx']])
  expect(en.text).toContain('One file was attached to the answers')
})

test('what a search filled in follows the report’s language, and what was typed does not', () => {
  const traces = { finding: 'yes', checked: 'TDP, 21 to 23 April 2026, shop-affected\nWAF console' }
  expect(report([searched([pinned(ATTEMPTS)], { traces })]).text).toContain(
    '核查范围：TDP，2026年4月21日至23日，shop-affected；WAF console。',
  )
})

test('a long table is cut to its largest rows, and still adds up', () => {
  const flood = Array.from({ length: 200 }, (_, at) => hit({ source: `10.0.0.${at}`, succeeded: at === 199 }))
  const rows = report([searched([pinned(flood, { total: 5000, outcome: 'partial' })])], 'en').table(
    /Attempts/,
  )
  expect(rows).toHaveLength(31)
  expect(rows.slice(-2)).toEqual([
    ['30', '2026-04-22', '10.0.0.199', 'shop-affected', '1', '1'],
    ['31', 'Others', 'Others', 'Others', '4970', '—'],
  ])
})

test('a “no” beside hits never reads as “none found”', () => {
  const told = (traces) => report([searched([pinned(ATTEMPTS)], { traces })]).text
  expect(told('no')).toContain('答复为“否”，但TDP显示有攻击尝试14次')
  const justified = told({ finding: 'no', checked: 'TDP告警', justification: '系本单位授权扫描' })
  expect(justified).toMatch(/检索命中的记录不属于利用该漏洞的攻击。.*系本单位授权扫描/)
  expect(told('no') + justified).not.toContain('未发现利用该漏洞的攻击痕迹')
})

test('a nil report cites its searches and files, and one with hits is no nil report', () => {
  const asset = { finding: 'no', justification: '未部署该产品', files: FILES }
  const nil = (hits) => report([triageCase({ ...RULED_OUT, asset }, { searches: [pinned(hits)] })])
  expect(nil([]).text).toMatch(/^[^\n]*未发现攻击尝试。[^\n]*佐证材料1份[^\n]*\n一、下一步/)
  expect(nil(ATTEMPTS).text).toContain('排查结果')
})

test('a combined report says whose search each is, and moves many into a table', () => {
  const unit = { ...unitCase('东区', { ...ALL_ANSWERED, traces: 'yes' }), searches: [pinned(ATTEMPTS, LOG)] }
  const triage = { ...searched([pinned()], { traces: 'no' }), units: [unit] }
  expect(report([triage]).text).toContain('东区按1项攻击特征检索日志文件access.log')
  const many = report([triage, triage, triage], 'en')
  expect(many.text).toContain('Logs and devices were searched 6 times, 3 with hits')
  expect(many.table(/Searches/)[3].slice(1)).toEqual([
    '东区',
    'No. 2',
    expect.stringContaining('14 attempts'),
  ])
  expect(many.table(/Attempts/)).toHaveLength(18)
})

test('many searches that show nothing are not summed up as clean', () => {
  const idle = Array.from({ length: 5 }, () => pinned([], { sought: [] }))
  expect(report([searched(idle)], 'en').text).toContain(
    'with no hit, 5 incomplete or with nothing to search for',
  )
})

test('whatever was searched and answered, the report is sourced, and only a conflict stops it', async () => {
  const reply = fc.constantFrom('yes', 'no', 'unknown', null, { finding: 'no', justification: '授权扫描' })
  const replies = fc.oneof(
    fc.record({ asset: reply, exposure: reply, traces: reply, compromise: reply }),
    reply.map((asset) => ({ ...RULED_OUT, asset })),
  )
  const exposed = pinned([hit()], { topic: 'exposure', reads: 'assets' })
  const searches = fc.subarray([
    pinned(ATTEMPTS, LOG),
    pinned([hit({ succeeded: true })]),
    exposed,
    pinned([], FAILED),
  ])
  const property = fc.asyncProperty(
    replies,
    searches,
    fc.boolean(),
    fc.constantFrom('zh', 'en'),
    async (given, found, inUnit, language) => {
      const triage = inUnit
        ? triageCase(RULED_OUT, { units: [{ ...unitCase('东区', given), searches: found }] })
        : triageCase(given, { searches: found })
      const { subject } = report([triage], language)
      expect((await SOURCES_GATE.check(subject)).failures).toEqual([])
      expect((await STORY_GATE.check(subject)).failures).toHaveLength(assess(triage).conflicts.length)
    },
  )
  await fc.assert(property, { seed: 17, numRuns: 300 })
})

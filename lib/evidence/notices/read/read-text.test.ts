import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { proposalOf } from '@/lib/triage/notices/confirmation'
import { noticeLines, THREE_FLAWS } from '@/test/notices'
import { tidy } from '../text/tidy'
import { exploitedIn } from './flaws'
import { readText } from './read-text'

const read = (text) => readText(tidy(text))
const signed = (sentence, day = '2026年4月22日') => read(`${sentence}\n示例市网信办\n${day}`)

describe('the deadline', () => {
  test.each([
    ['请于4月24日17时前反馈。', '2026-04-24T17:00'],
    ['请于 2026 年 4 月 24 日（星期五）下午5:30前报送。', '2026-04-24T17:30'],
    ['请于四月二十四日十七时三十分前报送。', '2026-04-24T17:30'],
    ['请于4月24日中午12点前反馈。', '2026-04-24T12:00'],
    ['请于4月24日24时前反馈。', '2026-04-24'],
    ['请于本周五前反馈。', '2026-04-24'],
    ['请于明日10时前反馈。', '2026-04-23T10:00'],
    ['反馈截止时间：2026-04-28 18:00', '2026-04-28T18:00'],
    ['截至4月21日，已有多家单位受影响。请于4月30日前报告。', '2026-04-30'],
    ['Please respond by 5 pm on 24 April 2026.', '2026-04-24T17:00'],
    ['Agencies must report no later than April 27, 2026 at 09:00 UTC.', '2026-04-27T09:00:00Z'],
    ['2025年12月1日前发布的版本均受影响，请尽快排查。', null],
    ['如发现入侵迹象，请在2小时内报告。', null],
  ])('%s', (sentence, value) => {
    const { deadline, notes } = signed(`CVE-2099-0001。${sentence}`.replace('。反馈截', '\n反馈截'))
    expect([deadline?.value ?? null, notes]).toEqual([value, []])
  })

  test.each([
    ['请于4月24日下班前反馈。', '2026-04-24', 'names no hour'],
    ['请在收到通知后3个工作日内反馈。', '2026-04-27', 'skipping weekends'],
    ['Please report within five business days.', '2026-04-29', 'skipping weekends'],
    ['请于4月23日前完成排查，4月28日前反馈结果。', '2026-04-28', 'for the reply'],
    ['省属单位请于4月24日前反馈，其他单位于4月28日前反馈。', null, 'several deadlines'],
    ['请于2月30日前反馈。', null, 'cannot be told'],
    ['请于4月20日前反馈。', null, 'cannot be told'],
    ['Please reply by 05/06/2026.', null, 'cannot be told'],
  ])('%s comes with a note', (sentence, value, note) => {
    const { deadline, notes } = signed(sentence)
    expect([deadline?.value ?? null, notes[0].en]).toEqual([value, expect.stringContaining(note)])
  })

  test('takes its year from the notice, and never from the clock', () => {
    expect(signed('请于1月5日前反馈。', '二〇三〇年十二月二十九日').deadline.value).toBe('2031-01-05')
    expect(read('示网办〔2031〕2号\n请于1月5日前反馈。').deadline.value).toBe('2031-01-05')
    expect(read('请于1月5日前反馈。').deadline).toBeNull()
  })
})

test.each(['〔2026〕18号', '[2026]18号', '【2026】 18 号', '（2026）第18号', '﹝２０２６﹞１８号'])(
  'the number 示网办%s',
  (rest) => {
    const text = `根据《管理办法》（省网办〔2020〕3号）制发。\n示网办${rest} 签发人：王某`
    expect(read(text).number.value).toBe('示网办〔2026〕18号')
  },
)

test.each([
  ['该漏洞已遭在野利用。', true],
  ['已发现未授权攻击者利用该漏洞发起攻击。', true],
  ['暂未发现大规模攻击，但已监测到在野利用。', true],
  ['该漏洞已被勒索团伙利用。', true],
  ['It is being actively exploited.', true],
  ['暂未发现在野利用。', false],
  ['目前尚未监测到利用该漏洞的攻击行为。', false],
  ['We are not aware of exploitation in the wild.', false],
  ['该漏洞一旦被利用，后果严重。', null],
  ['该漏洞存在被在野利用的风险。', null],
  ['请排查是否已被攻击者利用。', null],
  ['如发现攻击行为，请及时报告。', null],
  ['It can be exploited remotely.', null],
])('exploited: %s', (sentence, said) => expect(exploitedIn(sentence)).toBe(said))

test('an earlier flaw is background, and a broken id is pointed out', () => {
  const { flaws, notes } = read(
    'Acme Gate存在认证绕过漏洞（CVE-2099-0002），该漏洞是对CVE-2098-0001补丁的绕过。另有CVE-2099-12。',
  )
  expect(flaws.map(({ ids, background }) => [ids[0].value, background])).toEqual([
    ['CVE-2099-0002', false],
    ['CVE-2098-0001', true],
  ])
  expect(notes[0].en).toContain('CVE-2099-12')
})

test('an id is not background when it is all that the notice names', () => {
  expect(read('请对此前通报的CVE-2099-0001再次开展排查。').flaws).toMatchObject([{ background: false }])
})

describe('properties', () => {
  const lines = noticeLines({ flaws: THREE_FLAWS })
  const options = { seed: 5, numRuns: 60 }

  test('any shuffle of a notice’s words is read, and every passage is in the text', () => {
    const word = fc.oneof(
      fc.constantFrom(...lines.flatMap((line) => line.split(/(?=[：（，])/)), '\n', '\n', '\t'),
      fc.string({ unit: 'binary', maxLength: 4 }),
    )
    const bare = (text) => text.replace(/[\s|*]/g, '')
    fc.assert(
      fc.property(fc.array(word, { maxLength: 40, size: 'max' }), (words) => {
        const text = tidy(words.join(''))
        JSON.stringify(readText(text), (key, value) => {
          if (key === 'passage') expect(bare(text)).toContain(bare(value))
          return value
        })
      }),
      options,
    )
  })

  test('no id is lost, whatever stands around it', () => {
    const id = fc.integer({ min: 1000, max: 99_999 }).map((number) => `CVE-2099-${number}`)
    const glue = fc.constantFrom(
      '、',
      '（',
      '），',
      '\n漏洞编号：',
      '\n一、',
      '\n漏洞名称：甲OA注入漏洞 ',
      '\n影响版本：',
      ' and ',
      '\t',
      '\n序号\t备注\n1\t',
    )
    fc.assert(
      fc.property(fc.array(fc.tuple(glue, id), { maxLength: 8 }), (pairs) => {
        const found = read(pairs.flat().join('')).flaws.flatMap(({ ids }) => ids.map(({ value }) => value))
        expect(found.sort()).toEqual([...new Set(pairs.map(([, each]) => each))].sort())
      }),
      { ...options, numRuns: 300 },
    )
  })

  test('indents, blank lines and line endings change nothing', () => {
    const gap = fc.constantFrom('\n', '\r\n', '\n\n', ' \n　　', '\n\t', '\n— 2 —\n')
    fc.assert(
      fc.property(fc.array(gap, { minLength: lines.length, maxLength: lines.length }), (gaps) => {
        expect(proposalOf(read(lines.map((line, index) => line + gaps[index]).join('')))).toEqual(
          proposalOf(read(lines.join('\n'))),
        )
      }),
      options,
    )
  })
})
